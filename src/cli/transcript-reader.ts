/** The process in which a server reads transcripts. It answers requests side by side, until its input ends. */
import { createInterface } from 'node:readline';
import { type Answer, OPERATIONS, type Request } from '../agents/transcripts/requests.ts';
import { describeError } from '../os/errors.ts';
import { preparePathCalls } from '../os/path-calls.ts';

const underWay = new Map<number, AbortController>();

async function serve(request: Request): Promise<void> {
  const { id } = request;
  if (request.operation === 'cancel') return underWay.get(id)?.abort();
  const controller = new AbortController();
  underWay.set(id, controller);
  let answer: Answer;
  try {
    answer = { id, result: await OPERATIONS[request.operation](request.input as never, controller.signal) };
  } catch (error) {
    answer = { id, error: describeError(error) };
  }
  underWay.delete(id);
  process.stdout.write(`${JSON.stringify(answer)}\n`);
}

preparePathCalls();
createInterface(process.stdin)
  .on('line', (line) => serve(JSON.parse(line)))
  .on('close', () => process.exit());
