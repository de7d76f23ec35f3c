import { hasWorkUnderWay } from '../../../agents/status/pane-status.ts';
import { andThen, inOrder, type MaybePromise } from '../../../os/maybe-promise.ts';
import { confirmed } from '../../../ui/dialogs/confirm/confirm.ts';
import { agentPanes } from '../../model/attention.ts';
import { FORCE_FLAG, spareBusyAgents } from '../closing.ts';
import { sourceFile } from '../config.ts';
import type { Command, Context } from '../definition.ts';
import { expandPattern } from '../file-patterns.ts';
import { callerPath, descriptorNamedBy, readDescriptor } from '../files.ts';
import { operandWords } from '../launching.ts';
import { ReportedFailure } from '../runner.ts';
import { targetPane } from '../targets/find.ts';
import { withPaths } from '../with-paths.ts';

function source(context: Context): MaybePromise<void> {
  const isFormat = context.args.has('F');
  const patterns = operandWords(context).map((word) => callerPath(context, word, { isFormat }));
  return andThen(
    withPaths(context, () => patterns.flatMap(expandPattern)),
    (paths) => sourceAll(context, paths),
  );
}

function sourceAll(context: Context, paths: string[]): MaybePromise<void> {
  const { args, caller } = context;
  const options = { optional: args.has('q'), parseOnly: args.has('n') };
  if (args.has('t')) caller.current = targetPane(context);
  let failed = false;
  const sourceOne = (path: string): MaybePromise<boolean> => {
    const fd = descriptorNamedBy(path, 0);
    return fd === undefined
      ? sourceFile(context, caller, path, options)
      : readDescriptor(context, fd).then((input) => sourceFile(context, caller, path, { ...options, input }));
  };
  const done = inOrder(paths, (path) =>
    andThen(sourceOne(path), (ok) => {
      failed ||= !ok;
      return true;
    }),
  );
  return andThen(done, () => {
    if (failed) throw new ReportedFailure();
  });
}

export const SERVER_COMMANDS: Command[] = [
  {
    name: 'source-file',
    alias: 'source',
    summary: 'Run the commands in files. A bad line is reported, and the rest still apply.',
    flags: {
      't target-pane': 'What is current for them.',
      F: 'Expand formats in the paths.',
      n: 'Only check them.',
      q: 'Say nothing about a missing file.',
    },
    operands: 'path ...',
    needsProcess: true,
    run: source,
  },
  {
    name: 'start-server',
    alias: 'start',
    summary: 'Start the server. With no session it ends again, unless `exit-empty` is off.',
    startsServer: true,
    onlyPrints: true,
    // The client has started it by now.
    run: () => undefined,
  },
  {
    name: 'kill-server',
    summary: 'End the server and every session.',
    flags: FORCE_FLAG,
    needsProcess: true,
    run(context) {
      spareBusyAgents(context, [...context.state.windows.values()]);
      const { stopServer, state, caller, args } = context;
      const busy = agentPanes(state).filter((pane) => hasWorkUnderWay(pane.agent.status)).length;
      const asker = busy > 0 && !caller.connection && !caller.hook && !args.has('force') ? caller.client : undefined;
      const question = `End the server, with ${busy} busy agent${busy > 1 ? 's' : ''}?`;
      return andThen(asker ? confirmed(asker, question) : true, (yes) => yes && stopServer());
    },
  },
];
