/**
 * The build gives Ink this in place of `Intl.Segmenter`, which takes as long to load as React, and is slow on every line.
 * Most chrome is Latin text, punctuation, arrows and box drawing, in which each character is a grapheme of its own.
 */

type Segment = Pick<Intl.SegmentData, 'segment' | 'index'>;

interface Segments extends Iterable<Segment> {
  containing(index: number): Segment | undefined;
}

/** None of these joins the character beside it. A carriage return is left out, since it joins a line feed. */
const UNJOINED = /^[\0-\f\x0e-\u02ff\u2010-\u2027\u2190-\u2bff]*$/;

let segmenter: Intl.Segmenter | undefined;

export function segment(text: string): Segments {
  if (!UNJOINED.test(text)) {
    segmenter ??= new Intl.Segmenter();
    return segmenter.segment(text);
  }
  const segments = text.split('').map((character, index) => ({ segment: character, index }));
  return { [Symbol.iterator]: () => segments.values(), containing: (index) => segments[index] };
}
