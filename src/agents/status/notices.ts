/** Reads the desktop notifications that programs send: OSC 9, OSC 777, and OSC 99 with its chunks. */

const MAX_NOTICE_LENGTH = 1024;
const MAX_UNFINISHED_NOTICES = 16;

export interface Notice {
  /** The program's own, with which it can close the notice. */
  id: string;
  title: string;
  body: string;
}

export type NoticeEvent = { type: 'show'; notice: Notice } | { type: 'close'; id: string };

function show(id: string, title: string, body: string): NoticeEvent | undefined {
  const notice = { id, title: title.slice(0, MAX_NOTICE_LENGTH), body: body.slice(0, MAX_NOTICE_LENGTH) };
  return title || body ? { type: 'show', notice } : undefined;
}

export class NoticeReader {
  /** As bytes, since a chunk in base64 may end inside a character. */
  private readonly unfinished = new Map<string, { title: Buffer; body: Buffer }>();

  read(protocol: 9 | 99 | 777, text: string): NoticeEvent | undefined {
    if (protocol === 9) return show('', '', text);
    const [head, ...rest] = text.split(';');
    return protocol === 777 ? show('', rest[0] ?? '', rest.slice(1).join(';')) : this.readChunk(head, rest.join(';'));
  }

  private readChunk(metadata: string, payload: string): NoticeEvent | undefined {
    const keys = new Map(metadata.split(':').map((pair) => pair.split('=', 2) as [string, string]));
    const id = keys.get('i') ?? '';
    const part = keys.get('p') ?? 'title';
    const parts = this.unfinished.get(id) ?? { title: Buffer.alloc(0), body: Buffer.alloc(0) };
    this.unfinished.delete(id);
    if (part === 'close') return id ? { type: 'close', id } : undefined;
    if (part === 'title' || part === 'body') {
      const bytes = Buffer.concat([parts[part], Buffer.from(payload, keys.get('e') === '1' ? 'base64' : 'utf8')]);
      parts[part] = bytes.subarray(0, 4 * MAX_NOTICE_LENGTH);
    }
    if (keys.get('d') !== '0') return show(id, parts.title.toString(), parts.body.toString());
    this.unfinished.set(id, parts);
    if (this.unfinished.size > MAX_UNFINISHED_NOTICES)
      this.unfinished.delete(this.unfinished.keys().next().value as string);
    return undefined;
  }
}
