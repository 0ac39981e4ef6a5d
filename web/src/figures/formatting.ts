// Number formatting, text wrapping and standard notes for figures.

import type { NullableNumber } from "../data";

/**
 * Formats `value` to three significant digits, but keeps all integer digits, as the report's tables
 * do.
 */
export function formatSignificant(value: NullableNumber): string {
  if (value === null) return "–";
  const magnitude = Math.abs(value);
  return (
    (value < 0 ? "−" : "") +
    (magnitude >= 100 || magnitude === 0 ? magnitude.toFixed(0) : magnitude.toPrecision(3))
  );
}

export function formatWithUnit(value: NullableNumber, unit: string): string {
  return `${formatSignificant(value)} ${unit}`.trimEnd();
}

export function appendUnit(name: string, unit: string): string {
  return unit === "" ? name : `${name} (${unit})`;
}

/**
 * Overestimates the width in pixels of `text` in an 11-pixel font. East Asian characters count
 * twice.
 */
export function estimateTextWidth(text: string): number {
  return 6 * (text.length + (text.match(/[\u1100-\u11ff\u2e80-\uffef]/g) ?? []).length);
}

/**
 * Wraps `text` into lines of at most about `maxWidth` pixels, at word boundaries where possible.
 */
export function wrapText(text: string, maxWidth: number): string[] {
  const tokens = (text.match(/[^\s_]*[\s_]|[^\s_]+/gu) ?? []).flatMap((word) =>
    estimateTextWidth(word) > maxWidth ? Array.from(word) : [word],
  );
  const lines: string[] = [];
  let line = "";
  for (const token of tokens) {
    if (line !== "" && estimateTextWidth((line + token).trim()) > maxWidth) {
      lines.push(line.trim());
      line = "";
    }
    line += token;
  }
  return [...lines, line.trim()];
}

/**
 * Builds a Vega title from `text`, with `notes` as its subtitle. Notes that are false are skipped.
 */
export function buildTitle(text: string, notes: (string | false)[], maxWidth: number) {
  // The title wraps at 0.78 of `maxWidth` because its font is bold and larger than the subtitle's.
  return {
    text: text.trim() === "" ? text : wrapText(text, 0.78 * maxWidth),
    subtitle: notes.flatMap((note) => (note === false ? [] : wrapText(note, maxWidth))),
  };
}

export function formatOutlierNote(outlierCount: number): string | false {
  return outlierCount > 0 && `Left off, as far from the rest: ${outlierCount}.`;
}

export function formatDownsamplingNote(plottedCount: number, totalCount: number): string | false {
  return plottedCount < totalCount && `${plottedCount} of ${totalCount} samples are drawn.`;
}
