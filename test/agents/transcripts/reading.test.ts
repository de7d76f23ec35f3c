/** Paging, following and searching, and files that are not what they should be. */
import { execFileSync } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FORMATS } from '../../../src/agents/transcripts/formats/table.ts';
import { MAX_TRANSCRIPT_RECORD_BYTES } from '../../../src/agents/transcripts/lines.ts';
import { LoadedConversation } from '../../../src/agents/transcripts/loaded.ts';
import { readPage } from '../../../src/agents/transcripts/pages.ts';
import { search } from '../../../src/agents/transcripts/search.ts';
import { openTranscript } from '../../../src/agents/transcripts/transcript.ts';
import { ClaudeRecords, folderWith, jsonLines } from '../../support/transcripts.ts';

const fileOf = (content: string | Uint8Array) => join(folderWith({ file: content }), 'file');

/** As the server reads, but in this process. Cursors go through JSON as they do there. */
function loadedFrom(path: string) {
  const partOf = async (transcript, cursor?) => {
    const { messages, earlier } = JSON.parse(JSON.stringify(await readPage(transcript, cursor)));
    return { path, messages, earlier: earlier && (() => partOf(transcript, earlier)) };
  };
  return new LoadedConversation({ latest: async () => partOf(await openTranscript({ agent: 'claude', path })) });
}

const textsOf = ({ messages }: LoadedConversation) => messages.map(({ text }) => text);

async function readAll(loaded: LoadedConversation) {
  await loaded.update();
  while (loaded.hasEarlier) await loaded.loadEarlier();
  return textsOf(loaded);
}

const textsIn = (content: string | Uint8Array) => readAll(loadedFrom(fileOf(content)));
const turnTexts = (count: number) =>
  Array.from({ length: count }, (_, at) => [`question ${at + 1}`, `answer ${at + 1}`]).flat();

describe('a long transcript', () => {
  it('opens with its last page, and gives each message once', async () => {
    const loaded = loadedFrom(fileOf(jsonLines(new ClaudeRecords().turns(450))));
    await loaded.update();
    expect(textsOf(loaded)).toEqual(turnTexts(450).slice(-200));
    expect(await readAll(loaded)).toEqual(turnTexts(450));
  });

  it('keeps characters whole across the blocks that it is read in', async () => {
    const c = new ClaudeRecords();
    const texts = ['語'.repeat(900_000), `a${'語'.repeat(900_000)}`, 'end'];
    expect(await textsIn(jsonLines(texts.map((text) => c.agent(text))))).toEqual(texts);
  });

  it('joins what is new to what was read, however much has come', async () => {
    const records = new ClaudeRecords().turns(700);
    const path = fileOf(jsonLines(records.slice(0, 600)));
    const loaded = loadedFrom(path);
    await loaded.update();
    appendFileSync(path, jsonLines(records.slice(600)));
    await loaded.update();
    expect(textsOf(loaded)).toEqual(turnTexts(700).slice(400));
    expect(await readAll(loaded)).toEqual(turnTexts(700));
  });

  it.each([10, 700, 898])('lets go of what is rewound to message %d while it is open', async (kept) => {
    const c = new ClaudeRecords();
    const records = c.turns(450);
    const path = fileOf(jsonLines(records));
    const loaded = loadedFrom(path);
    await loaded.update();
    appendFileSync(path, jsonLines([c.user('again', { parentUuid: records[kept - 1].uuid })]));
    expect(await readAll(loaded)).toEqual([...turnTexts(450).slice(0, kept), 'again']);
  });

  it('follows a file that is cut short and written on', async () => {
    const path = fileOf(jsonLines(new ClaudeRecords().turns(300)));
    const loaded = loadedFrom(path);
    await readAll(loaded);
    const c = new ClaudeRecords();
    writeFileSync(path, jsonLines([...c.turns(250), c.user('again')]));
    expect(await readAll(loaded)).toEqual([...turnTexts(250), 'again']);
  });
});

describe('a damaged transcript', () => {
  it('loses only a line that is torn, wherever that is', async () => {
    const lines = new ClaudeRecords().turns(3).map((record) => JSON.stringify(record));
    // The shorter cut leaves the record's id on the line.
    for (const cut of [-1, -5])
      for (const [at, line] of lines.entries())
        expect(await textsIn(lines.with(at, line.slice(0, cut)).join('\n'))).toEqual(turnTexts(3).toSpliced(at, 1));
  });

  it('is an error if it is in some other format, and empty if it has only begun', async () => {
    const document = JSON.stringify({ messages: new ClaudeRecords().turns(1) }, undefined, 2);
    await expect(textsIn(document)).rejects.toThrow('no line of it is a JSON record');
    expect(await textsIn('{"type":"us')).toEqual([]);
  });

  it('still follows a rewind when a line on the dropped branch is torn', async () => {
    const c = new ClaudeRecords();
    const records = [...c.turns(1), c.user('dropped'), '{"type":"assis'];
    records.push(c.user('again', { parentUuid: 'record-2-id' }));
    expect(await textsIn(jsonLines(records))).toEqual([...turnTexts(1), 'again']);
  });

  it('skips a huge line, and what is no record or an unknown one', async () => {
    const c = new ClaudeRecords();
    const records = [c.user('before'), c.agent('x'.repeat(MAX_TRANSCRIPT_RECORD_BYTES)), '', 'null', '[1]', '\0\0'];
    records.push(c.user('between'), c.record({ type: 'from-the-future' }), c.user('after'));
    expect(await textsIn(jsonLines(records))).toEqual(['before', 'between', 'after']);
  });

  it('reads the same with a byte order mark, CRLF and no last newline', async () => {
    const text = jsonLines(new ClaudeRecords().turns(2));
    expect(await textsIn(`\ufeff${text.trimEnd().replaceAll('\n', '\r\n')}`)).toEqual(turnTexts(2));
  });

  it('gives text or nothing for fields of any type', () => {
    const key = fc.constantFrom(
      ...'type message content role text name input payload item data command arguments toolCalls'.split(' '),
    );
    const word = fc.constantFrom(
      ...'user assistant message text tool_use event_msg item_completed UserMessage gemini user.message'.split(' '),
    );
    const { record } = fc.letrec((tie) => ({
      record: fc.dictionary(key, fc.oneof({ maxDepth: 3 }, word, fc.jsonValue({ maxDepth: 1 }), tie('record'))),
    }));
    const givesText = (fields) =>
      [...FORMATS.values()].every(({ entryOf }) =>
        (entryOf(fields).said ?? []).every(({ text }) => typeof text === 'string'),
      );
    fc.assert(fc.property(record, givesText), { numRuns: 500 });
  });

  it('is refused at once if it is a pipe, a device, a folder or missing', async () => {
    const folder = folderWith({});
    execFileSync('mkfifo', [join(folder, 'pipe')]);
    for (const path of [join(folder, 'pipe'), '/dev/zero', folder])
      await expect(openTranscript({ agent: 'pi', path })).rejects.toThrow(`${path}: Not a regular file`);
    const path = join(folder, 'gone');
    await expect(openTranscript({ agent: 'pi', path })).rejects.toThrow(`there is no transcript yet at ${path}`);
  });
});

it('takes out of a message all that could act on a terminal', async () => {
  const c = new ClaudeRecords();
  const text = 'a\x1b[31mb\x1b]52;c;QUJD\x07c\x1b[201~\x9b2J\u202ed\u2066\x08\r\n\t#{pid} 👩‍💻';
  expect(await textsIn(jsonLines([c.agent(text), c.call('Bash', { command: text })]))).toEqual([
    'abcd\n\t#{pid} 👩‍💻',
    'Bash abcd #{pid} 👩‍💻',
  ]);
});

describe('a search', () => {
  const c = new ClaudeRecords();
  const content = jsonLines([c.user('Fix a.b(), then a.b()'), c.result('a.b'), c.agent('aXb\nA.B is fixed')]);
  const found = async (query: string, limit?: number) =>
    (await search({ source: { agent: 'claude', path: fileOf(content) }, query, limit })).map(
      ({ role, offset, excerpt }) => `${role} ${offset} ${excerpt}`,
    );

  it('finds plain text once in each line, newest first', async () => {
    expect(await found('a.b')).toEqual(['agent 4 A.B is fixed', 'user 4 Fix a.b(), then a.b()']);
    expect(await found('a.b', 1)).toHaveLength(1);
  });

  it('minds case once the text has a capital', async () => {
    expect(await found('Fix')).toEqual(['user 0 Fix a.b(), then a.b()']);
  });

  it('stops when it is told to', async () => {
    const request = { source: { agent: 'claude', path: fileOf(content) }, query: 'a' };
    await expect(search(request, AbortSignal.abort())).rejects.toThrow('aborted');
  });
});
