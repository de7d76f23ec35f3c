/** `qtm doctor`. Each subject gives findings, and each finding is one line. */
import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { LAYERS, type Layer } from '../../agents/descriptors/descriptor.ts';
import { agentNamed, discover } from '../../agents/installer/discovery.ts';
import { launcherPath } from '../../agents/installer/launcher.ts';
import { readRecords } from '../../agents/installer/records.ts';
import {
  type IntegrationStatus,
  integrationStatus,
  isAnyInstalled,
  type LayerState,
  supportText,
} from '../../agents/installer/status.ts';
import { shortDuration } from '../../agents/status/durations.ts';
import { whyPtysCannotWork } from '../../mux/pane/pty-support.ts';
import { chooseSocketPath } from '../../mux/protocol/socket-path.ts';
import { livingKeepers } from '../../mux/survival/record.ts';
import { describeError } from '../../os/errors.ts';
import { defaultConfigFile, serverScript, withTilde } from '../../os/folders.ts';
import { withPathFacts } from '../../os/path-facts.ts';
import { isExecutable } from '../../os/paths.ts';
import { attempt } from '../../os/processes.ts';
import { QTM_VERSION } from '../../os/version.ts';
import { clean } from '../../ui/chrome/text.ts';
import { type CellStyle, cellText } from '../../ui/columns.ts';
import { guessCapabilities } from '../../ui/render/outer/capabilities.ts';
import { askServer } from '../ask-server.ts';
import { silentCodexFaults } from './codex-sessions.ts';
import { ConfigReview } from './config-review.ts';
import { type LatestCall, latestCalls } from './event-hooks.ts';
import { logoutWarning } from './logout.ts';
import type { Verb, VerbContext } from './verb.ts';

interface Check {
  subject: string;
  verdict: 'ok' | 'note' | 'fault';
  text: string;
}

type Finding = [verdict: Check['verdict'], text: string];

const SERVER_ANSWER_MS = 3000;

const VERDICT_STYLES: Record<Check['verdict'], CellStyle> = { ok: 'green', note: 'yellow', fault: 'red' };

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

async function systemFindings({ line }: VerbContext): Promise<Finding[]> {
  const obstacle = whyPtysCannotWork(serverScript());
  const keepers = await attempt(() => livingKeepers(chooseSocketPath(line.socket, process.env)));
  const warning = logoutWarning(attempt(() => userInfo().username) ?? '', keepers?.server ?? process.pid);
  const findings: Finding[] = [];
  if (obstacle) findings.push(['fault', obstacle]);
  if (warning) findings.push(['note', warning]);
  return findings;
}

async function serverFindings({ line }: VerbContext): Promise<Finding[]> {
  const socketPath = chooseSocketPath(line.socket, process.env);
  const version = await askServer(socketPath, ['display-message', '-p', '#{qtm_version}'], {}, SERVER_ANSWER_MS);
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
    review.reviewFile(path);
    const faults = review.findings.filter(({ verdict }) => verdict === 'fails');
    return faults.length > 0
      ? faults.map(({ file, line: number, text }) => [
          'fault',
          `${withTilde(file)}:${number}: ${text}; mend or remove that line`,
        ])
      : [['ok', `${withTilde(path)} has no faults`]];
  });
}

/** Layers that qtm's records say it installed, and that the agent's settings no longer have. */
function lostLayers({ id, layers }: IntegrationStatus): Layer[] {
  const edits = Object.values(readRecords()).flatMap((record) => record.edits);
  const recorded = new Set(edits.filter(({ agent }) => agent === id).map(({ layer }) => layer));
  return [...recorded].filter((layer) => layers[layer] === 'not installed' || layers[layer] === 'built in');
}

function agentFindings(status: IntegrationStatus, calls: LatestCall[] | undefined): Finding[] {
  const { id, version, support, layers, faults } = status;
  const layersThatAre = (state: LayerState): Layer[] => LAYERS.filter((layer) => layers[layer] === state);
  const installed = layersThatAre('installed');
  const missing = layersThatAre('not installed');
  const outdated = layersThatAre('outdated');
  const lost = lostLayers(status);
  const install = `qtm integrations install ${id}`;
  const findings: Finding[] = [];

  if (version || faults.length === 0) {
    const installedText = installed.length > 0 ? `; ${installed.join(', ')} installed` : '';
    findings.push(['ok', `${version ?? 'version unknown'}; ${supportText(support)}${installedText}`]);
  }
  for (const fault of faults) findings.push(['fault', fault]);
  if (lost.length > 0)
    findings.push(['fault', `the ${lost.join(', ')} hooks have gone from its settings; run ${install}`]);
  else if (missing.length > 0) findings.push(['note', `${missing.join(', ')} not installed; ${install} adds that`]);
  if (outdated.length > 0)
    findings.push(['note', `${outdated.join(', ')} installed by an earlier qtm; ${install} updates that`]);
  if (installed.length > 0 && !isExecutable(launcherPath()))
    findings.push(['fault', `${withTilde(launcherPath())} is missing; run ${install}`]);

  const { oldNodeNote } = agentNamed(id);
  if (oldNodeNote !== undefined && !('execve' in process)) findings.push(['note', oldNodeNote]);

  const call = calls?.find(({ agent }) => agent === id);
  if (call) {
    const age = shortDuration(Date.now() - Date.parse(call.time));
    findings.push(['ok', `latest event: ${call.event} in ${call.pane}, ${age} ago`]);
  } else if (installed.length > 0) {
    findings.push(['note', 'no hook has called this server yet; start the agent in a pane and give it a task']);
  }
  return findings;
}

/** A check that throws is reported as a fault, and the others still run. */
async function check(subject: string, find: () => Finding[] | Promise<Finding[]>): Promise<Check[]> {
  let findings: Finding[];
  try {
    findings = await find();
  } catch (error) {
    findings = [['fault', describeError(error)]];
  }
  return findings.map(([verdict, text]) => ({ subject, verdict, text: clean(text) }));
}

async function codexFindings({ line }: VerbContext): Promise<Finding[]> {
  const faults = await silentCodexFaults(chooseSocketPath(line.socket, process.env));
  return faults.map((fault) => ['fault', fault]);
}

async function runChecks(context: VerbContext): Promise<Check[]> {
  // A server that has not answered once is not asked again.
  let serverAnswers = false;
  const askAboutServer = async (): Promise<Finding[]> => {
    const findings = await serverFindings(context);
    serverAnswers = true;
    return findings;
  };
  const checks = [
    ...(await check('terminal', terminalFindings)),
    ...(await check('system', () => systemFindings(context))),
    ...(await check('server', askAboutServer)),
    ...(await check('config', () => withPathFacts(() => configFindings(context)))),
  ];
  const calls = serverAnswers ? await latestCalls(context).catch(() => undefined) : undefined;
  for (const status of (await discover({ withVersions: true })).map(integrationStatus)) {
    const isInUse = status.program || Object.values(status.layers).some(isAnyInstalled) || status.faults.length > 0;
    if (isInUse) checks.push(...(await check(status.id, () => agentFindings(status, calls))));
  }
  if (serverAnswers) checks.push(...(await check('codex', () => codexFindings(context))));
  return checks;
}

async function doctor(context: VerbContext): Promise<void> {
  const { json, color, print } = context;
  const checks = await runChecks(context);
  const lines = checks.map(({ verdict, subject, text }) => {
    const label = cellText({ text: verdict.padEnd('fault'.length), style: VERDICT_STYLES[verdict] }, { color });
    return `${label}  ${cellText({ text: subject, style: 'bold' }, { color })}: ${text}`;
  });
  if (checks.some(({ verdict }) => verdict === 'fault')) process.exitCode = 1;
  print(json ? JSON.stringify(checks) : lines.join('\n'));
}

export const DOCTOR: Verb = {
  name: 'doctor',
  summary:
    "Check the terminal, the server, the config and each agent's hooks, and say how to mend each fault. Exits with 1 if there is one.",
  own: true,
  json: true,
  examples: ['doctor', 'doctor --json'],
  run: doctor,
};
