/** The process in which a server reads transcripts. */
import { OPERATIONS } from '../agents/transcripts/requests.ts';
import { serveRequests } from '../os/helper-process.ts';
import { preparePathCalls } from '../os/path-calls.ts';

preparePathCalls();
serveRequests(OPERATIONS);
