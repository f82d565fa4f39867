// Where the cards lie. Up to 21 lie as on a terminal's screen, turned a quarter on an upright phone.

const ROWS = 3, BANK = 21;

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** A slot's column and row. The first cards go row by row, and each three more add a column.
 * @param {number} slot @param {number} size how many cards a board starts with */
export function place(slot, size) {
  const columns = size <= 9 ? 3 : 4;
  return slot < ROWS * columns ? [slot % columns, Math.floor(slot / columns)] : [Math.floor(slot / ROWS), slot % ROWS];
}

/**
 * Fits slots into an area, with the symbols as large as they can be.
 * @param {number} slots @param {number} size @param {number} width @param {number} height
 * @param {number} aspect of a full card's symbols
 * @returns {{boxes: Box[], upright: boolean}}
 */
export function layOut(slots, size, width, height, aspect) {
  const all = Array.from({ length: Math.max(slots, size) }, (_, slot) => slot);
  const usual = all.map((slot) => place(slot, size));
  const grids = all.length <= BANK ? [usual, usual.map(([column, row]) => [row, column])] :
    [4, 5, 6, 7, 8, 9, 10, 11, 12].map((columns) => all.map((slot) => [slot % columns, Math.floor(slot / columns)]));
  const gap = Math.round(Math.max(5, Math.min(width, height) / (all.length > BANK ? 90 : 48)));

  const fits = grids.map((cells) => {
    const columns = Math.max(...cells.map(([column]) => column)) + 1, rows = Math.max(...cells.map(([, row]) => row)) + 1;
    const w = (width + gap) / columns - gap, h = (height + gap) / rows - gap;
    const flat = Math.min(w / aspect, h), stacked = Math.min(w, h / aspect);
    return { cells, columns, rows, w, h, upright: stacked > 1.15 * flat, scale: Math.max(flat, stacked) };
  });
  // A board that only grows keeps its direction.
  const best = all.length <= BANK ? fits[width >= height ? 0 : 1] : fits.reduce((a, b) => b.scale > a.scale ? b : a);
  const { cells, columns, rows, upright } = best;
  const w = Math.floor(Math.min(best.w, best.h * (upright ? 0.8 : aspect * 1.1)));
  const h = Math.floor(Math.min(best.h, best.w * (upright ? aspect * 1.1 : 0.82)));
  const left = Math.floor((width + gap - columns * (w + gap)) / 2), top = Math.floor((height + gap - rows * (h + gap)) / 2);
  return { upright, boxes: cells.map(([column, row]) => ({ x: left + column * (w + gap), y: top + row * (h + gap), width: w, height: h })) };
}
