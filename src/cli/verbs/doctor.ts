/** `qtm doctor`. Each subject gives findings, and each finding is one line. */
import { existsSync } from 'node:fs';
import { release, userInfo } from 'node:os';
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
import { describeError, errorCode } from '../../os/errors.ts';
import { defaultConfigFile, serverScript, withTilde } from '../../os/folders.ts';
import { withPathFacts } from '../../os/path-facts.ts';
import { isExecutable } from '../../os/paths.ts';
import { attempt } from '../../os/processes.ts';
import { QTM_VERSION } from '../../os/version.ts';
import { clean } from '../../ui/chrome/text.ts';
import { type CellStyle, cellText } from '../../ui/columns.ts';
import { guessCapabilities } from '../../ui/render/outer/capabilities.ts';
import { askServer } from '../ask-server.ts';
import { SilentServerError } from '../connect.ts';
import { silentCodexFaults } from './codex-sessions.ts';
import { ConfigReview } from './config-review.ts';
import { type Check, type Finding, sharedCheck, type Verdict, verdictOf } from './doctor-report.ts';
import { type LatestCall, latestCalls } from './event-hooks.ts';
import { logoutWarning } from './logout.ts';
import type { Verb, VerbContext } from './verb.ts';

const SERVER_ANSWER_MS = 3000;

const VERDICT_STYLES: Record<Verdict, CellStyle> = { ok: 'green', note: 'yellow', fault: 'red' };

function terminalFindings(): Finding[] {
  const { TERM = '', LC_ALL, LC_CTYPE, LANG } = process.env;
  const locale = LC_ALL || LC_CTYPE || LANG || 'unset';
  const colors = String(guessCapabilities(process.env as Record<string, string>).colorDepth);
  return [
    TERM === '' || TERM === 'dumb'
      ? { code: 'no-terminal', text: `TERM is ${TERM || 'unset'}; set it, usually to xterm-256color` }
      : {
          code: 'terminal',
          text: `TERM=${TERM}, with ${colors === 'true' ? '24-bit' : colors} colours`,
          facts: { colors },
        },
    /utf-?8/i.test(locale)
      ? { code: 'locale', text: `the locale is ${locale}` }
      : {
          code: 'other-locale',
          text: `the locale is ${locale}, so programs may garble text; set LANG=C.UTF-8 or your own`,
        },
  ];
}

function versionFindings(): Finding[] {
  const { platform, arch } = process;
  const facts = { version: QTM_VERSION, node: process.versions.node, platform, arch, kernel: release() };
  return [{ code: 'versions', text: `qtm ${QTM_VERSION} on Node ${facts.node}, ${platform} ${arch}`, facts }];
}

async function systemFindings({ line }: VerbContext): Promise<Finding[]> {
  const obstacle = whyPtysCannotWork(serverScript());
  const keepers = await attempt(() => livingKeepers(chooseSocketPath(line.socket, process.env)));
  const warning = logoutWarning(attempt(() => userInfo().username) ?? '', keepers?.server ?? process.pid);
  const findings: Finding[] = [];
  if (obstacle) findings.push({ code: 'no-ptys', text: obstacle });
  if (warning) findings.push({ code: 'ends-at-logout', text: warning });
  return findings;
}

function clientFinding(client: Record<string, string>): Finding {
  const { client_termtype: terminal, client_notifications: notifications } = client;
  const who = `${client.client_name} is ${terminal || client.client_termname}`;
  const facts = {
    terminal,
    // A terminal gives its version after a space or in brackets.
    version: terminal?.split(/[ (]/)[1],
    columns: Number(client.client_width),
    rows: Number(client.client_height),
    notifications,
  };
  return notifications === 'bell'
    ? {
        code: 'bell-client',
        text: `${who}, and gets a bell for notifications; set notify-protocol or notify-command`,
        facts,
      }
    : { code: 'client', text: `${who}; notifications: ${notifications}`, facts };
}

async function serverFindings({ line }: VerbContext): Promise<Finding[]> {
  const socketPath = chooseSocketPath(line.socket, process.env);
  const version = await askServer(socketPath, ['display-message', '-p', '#{qtm_version}'], {}, SERVER_ANSWER_MS);
  if (version === undefined) return [{ code: 'no-server', text: `none is running on ${socketPath}; qtm starts one` }];
  const list = async <Item>(command: string): Promise<Item[]> =>
    JSON.parse((await askServer(socketPath, [command, '--json'])) ?? '[]');
  const facts = { version, sessions: (await list('list-sessions')).length };
  const cure = 'qtm restart-server hands its panes to this version';
  return [
    version === QTM_VERSION
      ? { code: 'server', text: `qtm ${version} on ${socketPath}`, facts }
      : { code: 'other-server', text: `it is qtm ${version} and this is ${QTM_VERSION}; ${cure}`, facts },
    ...(await list<string>('list-faults')).map((text): Finding => ({ code: 'cannot-save', text })),
    ...(await list<Record<string, string>>('list-clients')).map(clientFinding),
  ];
}

function configFindings({ line }: VerbContext): Finding[] {
  return (line.configFiles.length > 0 ? line.configFiles : [defaultConfigFile()]).flatMap((path): Finding[] => {
    if (!existsSync(path))
      return [{ code: 'no-config', text: `there is no ${withTilde(path)}, so the defaults apply` }];
    const review = new ConfigReview();
    review.reviewFile(path);
    const faults = review.findings.filter(({ verdict }) => verdict === 'fails');
    if (faults.length === 0) return [{ code: 'config', text: `${withTilde(path)} has no faults` }];
    return faults.map((fault) => ({
      code: 'bad-config-line',
      text: `${withTilde(fault.file)}:${fault.line}: ${fault.text}; mend or remove that line`,
      facts: { line: fault.line },
    }));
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
  const addAboutLayers = (code: Finding['code'], names: Layer[], text: string): unknown =>
    findings.push({ code, text, facts: { layers: names } });

  if (version || faults.length === 0) {
    const installedText = installed.length > 0 ? `; ${installed.join(', ')} installed` : '';
    const text = `${version ?? 'version unknown'}; ${supportText(support)}${installedText}`;
    findings.push({ code: 'agent', text, facts: { version, layers: installed } });
  }
  for (const fault of faults)
    addAboutLayers('bad-settings', [...layersThatAre('unreadable'), ...layersThatAre('partly installed')], fault);
  if (lost.length > 0)
    addAboutLayers('lost-hooks', lost, `the ${lost.join(', ')} hooks have gone from its settings; run ${install}`);
  else if (missing.length > 0)
    addAboutLayers('missing-hooks', missing, `${missing.join(', ')} not installed; ${install} adds that`);
  if (outdated.length > 0)
    addAboutLayers(
      'outdated-hooks',
      outdated,
      `${outdated.join(', ')} installed by an earlier qtm; ${install} updates that`,
    );
  if (installed.length > 0 && !isExecutable(launcherPath()))
    findings.push({ code: 'no-launcher', text: `${withTilde(launcherPath())} is missing; run ${install}` });

  const { oldNodeNote } = agentNamed(id);
  if (oldNodeNote !== undefined && !('execve' in process)) findings.push({ code: 'old-node', text: oldNodeNote });

  const call = calls?.find(({ agent }) => agent === id);
  if (call) {
    const ageMs = Date.now() - Date.parse(call.time);
    const text = `latest event: ${call.event} in ${call.pane}, ${shortDuration(ageMs)} ago`;
    findings.push({ code: 'hook-call', text, facts: { event: call.event, seconds_ago: Math.round(ageMs / 1000) } });
  } else if (installed.length > 0) {
    const text = 'no hook has called this server yet; start the agent in a pane and give it a task';
    findings.push({ code: 'no-hook-call', text });
  }
  return findings;
}

/** A check that throws is reported as a fault, and the others still run. */
async function check(subject: string, find: () => Finding[] | Promise<Finding[]>): Promise<Check[]> {
  try {
    return (await find()).map((finding) => ({ subject, ...finding }));
  } catch (error) {
    const code = error instanceof SilentServerError ? 'silent-server' : 'check-failed';
    return [{ subject, code, text: describeError(error), facts: { error: errorCode(error) } }];
  }
}

async function codexFindings({ line }: VerbContext): Promise<Finding[]> {
  const faults = await silentCodexFaults(chooseSocketPath(line.socket, process.env));
  return faults.map((text) => ({ code: 'no-session', text }));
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
    ...(await check('system', versionFindings)),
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
  const lines = checks.map((each) => {
    const verdict = verdictOf(each);
    const label = cellText({ text: verdict.padEnd('fault'.length), style: VERDICT_STYLES[verdict] }, { color });
    return `${label}  ${cellText({ text: each.subject, style: 'bold' }, { color })}: ${clean(each.text)}`;
  });
  if (checks.some((each) => verdictOf(each) === 'fault')) process.exitCode = 1;
  print(json ? JSON.stringify(checks.map(sharedCheck)) : lines.join('\n'));
}

export const DOCTOR: Verb = {
  name: 'doctor',
  summary:
    "Check the terminal, the server, the config and each agent's hooks, and say how to mend each fault. Exits with 1 if there is one. With `--json` it leaves out all that is private, for a bug report.",
  own: true,
  json: true,
  examples: ['doctor', 'doctor --json'],
  run: doctor,
};
