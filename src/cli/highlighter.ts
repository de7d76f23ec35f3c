/** The process in which a server finds the syntax of the files under review. */
import { serveRequests } from '../os/helper-process.ts';
import { OPERATIONS } from '../ui/syntax/highlight.ts';

serveRequests(OPERATIONS);
