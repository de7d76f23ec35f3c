import { existsSync } from 'node:fs';
import { agentNamed, discover } from '../../agents/installer/discovery.ts';
import { launcherPath } from '../../agents/installer/launcher.ts';
import { readRecords } from '../../agents/installer/records.ts';
import { type IntegrationStatus, integrationStatus, supportText } from '../../agents/installer/status.ts';
import { shortDuration } from '../../agents/status/durations.ts';
import { chooseSocketPath } from '../../mux/protocol/socket-path.ts';
import { describeError } from '../../os/errors.ts';
import { defaultConfigFile, withTilde } from '../../os/folders.ts';
import { isExecutable } from '../../os/paths.ts';
import { QTM_VERSION } from '../../os/version.ts';
import { clean } from '../../ui/chrome/text.ts';
import { guessCapabilities } from '../../ui/render/outer/capabilities.ts';
import { askServer } from '../ask-server.ts';
import { silentCodexFaults } from './codex-sessions.ts';
import { ConfigReview } from './config-review.ts';
import { type LatestCall, latestCalls } from './integrations.ts';
import type { Verb, VerbContext } from './verb.ts';

interface Check {
  subject: string;
  verdict: 'ok' | 'note' | 'fault';
  text: string;
}

type Finding = [verdict: Check['verdict'], text: string];

function terminalFindings(): Finding[] {
  const { TERM = '', LC_ALL, LC_CTYPE, LANG } = process.env;
  const locale = LC_ALL || LC_CTYPE || LANG || 'unset';
  const { colorDepth } = guessCapabilities(process.env as Record<string, string>);
  return [
    TERM === '' || TERM === 'dumb'
      ? ['fault', `TERM is ${TERM || 'unset'}; set it, usually to xterm-256color`]
      : ['ok', `TERM=${TERM}, with ${colorDepth === 'true' ? '24-bit' : colorDepth} colours`],
    /utf-?8/i.test(locale)
      ? ['ok', `the locale is ${locale}`]
      : ['note', `the locale is ${locale}, so programs may garble text; set LANG=C.UTF-8 or your own`],
  ];
}

async function serverFindings({ line }: VerbContext): Promise<Finding[]> {
  const socketPath = chooseSocketPath(line.socket, process.env);
  const version = await askServer(socketPath, ['display-message', '-p', '#{qtm_version}']);
  if (version === undefined) return [['note', `none is running on ${socketPath}; qtm starts one`]];
  const faults: string[] = JSON.parse((await askServer(socketPath, ['list-faults', '--json'])) ?? '[]');
  const clients: Record<string, string>[] = JSON.parse(
    (await askServer(socketPath, ['list-clients', '--json'])) ?? '[]',
  );
  return [
    version === QTM_VERSION
      ? ['ok', `qtm ${version} on ${socketPath}`]
      : ['note', `it is qtm ${version} and this is ${QTM_VERSION}; qtm restart-server hands its panes to this version`],
    ...faults.map((fault): Finding => ['fault', fault]),
    ...clients.map(({ client_name, client_termtype, client_termname, client_notifications }): Finding => {
      const who = `${client_name} is ${client_termtype || client_termname}`;
      return client_notifications === 'bell'
        ? ['note', `${who}, and gets a bell for notifications; set notify-protocol or notify-command`]
        : ['ok', `${who}; notifications: ${client_notifications}`];
    }),
  ];
}

function configFindings({ line }: VerbContext): Finding[] {
  return (line.configFiles.length > 0 ? line.configFiles : [defaultConfigFile()]).flatMap((path): Finding[] => {
    if (!existsSync(path)) return [['ok', `there is no ${withTilde(path)}, so the defaults apply`]];
    const review = new ConfigReview();
    review.file(path);
    const faults = review.findings.filter(({ verdict }) => verdict === 'fails');
    return faults.length > 0
      ? faults.map(({ file, line: number, text }) => [
          'fault',
          `${withTilde(file)}:${number}: ${text}; mend or remove that line`,
        ])
      : [['ok', `${withTilde(path)} has no faults`]];
  });
}

function agentFindings(
  { id, version, support, layers, faults }: IntegrationStatus,
  calls: LatestCall[] | undefined,
): Finding[] {
  const withState = (state: string): string[] =>
    Object.entries(layers).flatMap(([layer, each]) => (each === state ? [layer] : []));
  const [installed, missing] = [withState('installed'), withState('not installed')];
  const recorded = Object.values(readRecords()).flatMap(({ edits }) =>
    edits.filter(({ agent }) => agent === id).map(({ layer }) => layer),
  );
  const lost = [...new Set(recorded)].filter(
    (layer) => layers[layer] === 'not installed' || layers[layer] === 'built in',
  );
  const call = calls?.find(({ agent }) => agent === id);
  const note = agentNamed(id).oldNodeNote;
  const findings: (Finding | false)[] = [
    (Boolean(version) || faults.length === 0) && [
      'ok',
      `${version ?? 'version unknown'}; ${supportText(support)}${installed.length > 0 ? `; ${installed.join(', ')} installed` : ''}`,
    ],
    ...faults.map((fault): Finding => ['fault', fault]),
    lost.length > 0 && [
      'fault',
      `the ${lost.join(', ')} hooks have gone from its settings; run qtm integrations install ${id}`,
    ],
    lost.length === 0 &&
      missing.length > 0 && ['note', `${missing.join(', ')} not installed; qtm integrations install ${id} adds that`],
    installed.length > 0 &&
      !isExecutable(launcherPath()) && [
        'fault',
        `${withTilde(launcherPath())} is missing; run qtm integrations install ${id}`,
      ],
    !('execve' in process) && note !== undefined && ['note', note],
    call
      ? ['ok', `latest event: ${call.event} in ${call.pane}, ${shortDuration(Date.now() - Date.parse(call.time))} ago`]
      : installed.length > 0 && [
          'note',
          'no hook has called this server yet; start the agent in a pane and give it a task',
        ],
  ];
  return findings.filter((finding) => finding !== false);
}

async function doctor(context: VerbContext): Promise<void> {
  const checks: Check[] = [];
  const examine = async (subject: string, look: () => Finding[] | Promise<Finding[]>): Promise<void> => {
    const findings = await (async () => look())().catch((error): Finding[] => [['fault', describeError(error)]]);
    checks.push(...findings.map(([verdict, text]) => ({ subject, verdict, text: clean(text) })));
  };
  await examine('terminal', terminalFindings);
  await examine('server', () => serverFindings(context));
  await examine('config', () => configFindings(context));
  const calls = await latestCalls(context).catch(() => undefined);
  for (const status of (await discover(true)).map(integrationStatus)) {
    const hasHooks = Object.values(status.layers).some((state) => /^(partly )?installed$/.test(state));
    if (status.program || hasHooks || status.faults.length > 0)
      await examine(status.id, () => agentFindings(status, calls));
  }
  await examine('codex', async () => {
    const faults = await silentCodexFaults(chooseSocketPath(context.line.socket, process.env));
    return faults.map((fault): Finding => ['fault', fault]);
  });
  context.print(
    context.json
      ? JSON.stringify(checks)
      : checks.map(({ verdict, subject, text }) => `${verdict.padEnd(5)}  ${subject}: ${text}`).join('\n'),
  );
  if (checks.some(({ verdict }) => verdict === 'fault')) process.exitCode = 1;
}

export const DOCTOR: Verb = {
  name: 'doctor',
  summary:
    "Check the terminal, the server, the config and each agent's hooks, and say how to mend each fault. Exits with 1 if there is one.",
  own: true,
  json: true,
  run: doctor,
};
