/** `npm run bench [-- measure ...]`: qtm beside its peers and a bare pty, as a Markdown table. */
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { AGENTS } from './agents.ts';
import { conversations } from './conversations.ts';
import { COSTS } from './costs.ts';
import { SUBJECTS, type Subject, versionOf } from './harness.ts';
import { images } from './images.ts';
import { MEMORY } from './memory.ts';
import { PLUGINS } from './plugins.ts';
import { review } from './review.ts';
import { SCALE } from './scale.ts';
import { snapshots } from './snapshots.ts';
import { soak } from './soak.ts';
import { SPEED } from './speed.ts';

const USUAL = { ...SPEED, ...COSTS, ...MEMORY, ...PLUGINS, ...AGENTS, conversations, images, review, snapshots };
/** These others run only when they are named. */
const MEASURES = { ...USUAL, ...SCALE, soak };

function figure(value: number | undefined): string {
  if (value === undefined || Number.isNaN(value)) return '';
  return value >= 100 ? value.toFixed(0) : value >= 10 ? value.toFixed(1) : value.toFixed(2);
}

/** A measure that suits only qtm is run a second time, with the baseline in its place. */
async function measure(name: string, subjects: Subject[], folder: string) {
  const rows = await MEASURES[name](subjects, folder);
  const baseline = subjects.find((subject) => subject.name === 'baseline');
  if (!baseline || rows.some(([, figures]) => 'baseline' in figures)) return rows;
  const again = await MEASURES[name]([{ ...baseline, name: 'qtm' }], mkdtempSync(join(folder, 'baseline-')));
  return rows.map(([title, figures], at) => [title, { ...figures, baseline: again[at][1].qtm }]);
}

async function main(wanted: string[]): Promise<void> {
  const unknown = wanted.find((name) => !Object.hasOwn(MEASURES, name));
  if (unknown) throw new Error(`no measure ${unknown}; there are ${Object.keys(MEASURES).join(', ')}`);
  const subjects = SUBJECTS.filter((subject) => {
    const version = versionOf(subject);
    if (version !== '') console.log(version ?? `${subject.name} is not installed: skipped`);
    return version !== undefined;
  });
  console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}\n`);

  const names = subjects.map(({ name }) => name);
  const others = names.filter((name) => name !== 'qtm');
  const printRow = (cells: string[]) => console.log(`| ${cells.join(' | ')} |`);
  const heading = ['Measure', ...names, ...others.map((name) => `qtm / ${name}`)];
  printRow(heading);
  printRow(heading.map(() => '---'));
  const folder = mkdtempSync(join(tmpdir(), 'qtm-bench-'));
  try {
    for (const name of wanted.length > 0 ? wanted : Object.keys(USUAL)) {
      for (const [title, figures] of await measure(name, subjects, folder)) {
        const ratios = others.map((other) => (figures[other] ? figure(figures.qtm / figures[other]) : ''));
        printRow([title, ...names.map((each) => figure(figures[each])), ...ratios]);
      }
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
