/** The process in which a server decodes and scales images. */
import { serveConversions } from '../ui/codec/convert.ts';

// Standard output carries the answers, and the GIF decoder prints its warnings there.
console.log = console.error;
serveConversions();
