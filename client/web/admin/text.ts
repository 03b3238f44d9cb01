// Users' text as the host must see it: with nothing hidden, and unable to reorder what is around it.

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]|(?! )\p{Zs}/gu;
const QUOTED = /"(?:[^"\\]|\\.)*"/gu;
const FIRST_STRONG_ISOLATE = "\u2068";
const POP_ISOLATE = "\u2069";

/** Writes each control, bidirectional or invisible character as an escape, such as `\u202e`. */
export function escapeInvisible(text: string): string {
  return text.replace(INVISIBLE, (character) => {
    const digits = (character.codePointAt(0) ?? 0).toString(16);
    return digits.length > 4 ? `\\U${digits.padStart(8, "0")}` : `\\u${digits.padStart(4, "0")}`;
  });
}

function isolate(text: string): string {
  return /[^ -~]/u.test(text) ? FIRST_STRONG_ISOLATE + text + POP_ISOLATE : text;
}

/** A name to put among other text. One in a right-to-left script keeps its direction to itself. */
export function showName(name: string): string {
  return isolate(escapeInvisible(name));
}

/** A sentence from the server, which puts users' text in double quotes. */
export function showSentence(sentence: string): string {
  return escapeInvisible(sentence).replace(QUOTED, isolate);
}

export function showError(error: unknown): string {
  return showSentence(error instanceof Error ? error.message : String(error));
}
