// Reading the births and deaths that cell_events.py writes, and making from them the images that
// frames.py would send. A cell with an odd number of events so far is alive.

import { FAINTEST, FULL, KINDS, kindOf } from "../viewing/colors.js";
import { ALIVE_NEXT, inflate } from "../viewing/frames.js";

const TILE_BITS = 6;
const TILE = 2 ** TILE_BITS;
const UNMARKED = -1;
const OLDEST_AGE = 4; // the kind for an age of 16 or more
const DENSITY_SAMPLES = 2048;

/** Undo `_deflated_planes`. */
async function unpacked(buffer, Numbers) {
  const planes = await inflate(buffer);
  const numbers = new Numbers(planes.length / Numbers.BYTES_PER_ELEMENT);
  for (let plane = 0; plane < Numbers.BYTES_PER_ELEMENT; plane++) {
    const start = plane * numbers.length;
    for (let i = 0; i < numbers.length; i++) numbers[i] |= planes[start + i] << (8 * plane);
  }
  return numbers;
}

/**
 * For each color, the kind that shading.py gives a cell that has been alive, or UNMARKED. Its last
 * birth or death was `ago` frames before this `frame`.
 */
const KIND = {
  plain: (alive) => (alive ? 0 : UNMARKED),
  changes(alive, ago, frame) {
    if (frame > 0 && ago === 0) return alive ? 0 : 1;
    return alive ? 2 : UNMARKED;
  },
  age: (alive, ago) => (alive ? Math.min(Math.floor(Math.log2(ago + 1)), OLDEST_AGE) : UNMARKED),
  trail: (alive) => (alive ? 0 : 1),
};

export async function readEvents({ tiles, cells, counts, waits }, buffers) {
  return new CellEvents(
    tiles,
    await unpacked(buffers[cells], Uint32Array),
    await unpacked(buffers[counts], Uint16Array),
    await unpacked(buffers[waits], Uint16Array),
  );
}

class CellEvents {
  #tiles; // each with its place, its cells `from` and `to`, and the `first` and `last` frame of life
  #places; // of each cell in its tile
  #events; // the frames of each cell's births and deaths, one cell after another
  #starts; // of each cell's events
  #next; // each cell's first event after the frame that was last read, to search from

  /** `gaps` are the differences between the cells' numbers, and `events` those between frames. */
  constructor(tiles, gaps, counts, events) {
    this.#tiles = tiles.map((place) => {
      const [x, y] = place.map((text) => BigInt(text) * BigInt(TILE));
      return { x, y, from: Infinity, to: 0, first: Infinity, last: 0 };
    });
    this.#places = new Uint16Array(gaps.length);
    this.#starts = new Uint32Array(gaps.length + 1);
    let number = 0;
    for (let cell = 0; cell < gaps.length; cell++) {
      number += gaps[cell];
      const start = this.#starts[cell];
      const end = start + counts[cell];
      for (let event = start + 1; event < end; event++) events[event] += events[event - 1];
      this.#starts[cell + 1] = end;
      this.#places[cell] = number % TILE ** 2;
      const tile = this.#tiles[Math.floor(number / TILE ** 2)];
      const aliveAtEnd = counts[cell] % 2 === 1;
      tile.from = Math.min(tile.from, cell);
      tile.to = cell + 1;
      tile.first = Math.min(tile.first, events[start]);
      tile.last = aliveAtEnd ? Infinity : Math.max(tile.last, events[end - 1]);
    }
    this.#events = events;
    this.#next = this.#starts.slice();
  }

  /** Call `visit(x, y, kind)` for each cell of a tile that has a kind in a frame. */
  #read(tile, frame, color, visit) {
    const events = this.#events;
    const starts = this.#starts;
    const kindIn = KIND[color];
    for (let cell = tile.from; cell < tile.to; cell++) {
      let next = this.#next[cell];
      while (next < starts[cell + 1] && events[next] <= frame) next++;
      while (next > starts[cell] && events[next - 1] > frame) next--;
      this.#next[cell] = next;
      const past = next - starts[cell];
      if (past === 0) continue;
      const kind = kindIn(past % 2 === 1, frame - events[next - 1], frame);
      const place = this.#places[cell];
      if (kind !== UNMARKED) visit(place % TILE, place >> TILE_BITS, kind);
    }
  }

  #tilesAt(frame, color) {
    const begun = this.#tiles.filter((tile) => tile.first <= frame);
    return color === "trail" ? begun : begun.filter((tile) => frame <= tile.last);
  }

  /** Call `visit(square, kind)` for each cell under an image, with its square's index in the data. */
  #scan({ x, y, zoom, columns, rows }, frame, color, visit) {
    const shift = BigInt(zoom);
    const zoomInTile = Math.min(zoom, TILE_BITS);
    for (const tile of this.#tilesAt(frame, color)) {
      const left = Number((tile.x - x) >> shift);
      const top = Number((tile.y - y) >> shift);
      if (left >= columns || top >= rows || left <= -TILE || top <= -TILE) continue;
      this.#read(tile, frame, color, (dx, dy, kind) => {
        const column = left + (dx >> zoomInTile);
        const row = top + (dy >> zoomInTile);
        if (column >= 0 && column < columns && row >= 0 && row < rows) {
          visit(row * columns + column, kind);
        }
      });
    }
  }

  /** Return an image of shaded squares at `place`, whose corner is a multiple of their size. */
  shades(place, frame, color) {
    const data = new Uint8Array(place.columns * place.rows);
    const counts = new Uint32Array(data.length);
    const used = [];
    this.#scan(place, frame, color, (square, kind) => {
      const byte = KINDS * kind + FULL;
      if (!data[square]) used.push(square);
      if (data[square] === byte) {
        counts[square] += 1;
      } else if (!data[square] || byte < data[square]) {
        // A square that holds several kinds shows the first.
        data[square] = byte;
        counts[square] = 1;
      }
    });
    if (place.zoom) fadeSparseSquares(data, counts, used);
    return { ...place, data };
  }

  /** Return an image of details, with the next generation as the run's rule makes it. */
  details(place, frame, { details, grid }) {
    const { columns, rows } = place;
    const wide = columns + 2;
    const cells = this.#cellsWithBorder(place, frame, grid);
    const data = new Uint8Array(columns * rows);
    const three = (at) => (cells[at - 1] << 2) | (cells[at] << 1) | cells[at + 1];
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const at = (row + 1) * wide + column + 1;
        const neighborhood = (three(at - wide) << 6) | (three(at) << 3) | three(at + wide);
        data[row * columns + column] = details[neighborhood];
      }
    }
    return { ...place, data };
  }

  /** In an image of details, take the next generation from a frame, or from none if it is null. */
  replaceNext(image, frame) {
    const { data } = image;
    for (let square = 0; square < data.length; square++) data[square] &= ~ALIVE_NEXT;
    if (frame !== null) this.#scan(image, frame, "plain", (square) => (data[square] |= ALIVE_NEXT));
  }

  /** Return 1 for each live cell of a place and of a border around it, which wraps on a torus. */
  #cellsWithBorder({ x, y, columns, rows }, frame, grid) {
    const size = { zoom: 0, columns: columns + 2, rows: rows + 2 };
    const cells = new Uint8Array(size.columns * size.rows);
    const laps = (around) => (grid?.torus && around ? [-around, 0, around] : [0]).map(BigInt);
    for (const dx of laps(grid?.width)) {
      for (const dy of laps(grid?.height)) {
        const place = { x: x - 1n + dx, y: y - 1n + dy, ...size };
        this.#scan(place, frame, "plain", (square) => (cells[square] = 1));
      }
    }
    return cells;
  }

  /** Return the live cell that is nearest to a place, or null. */
  nearest(to, frame) {
    let best = null;
    for (const tile of this.#tilesAt(frame, "plain")) {
      const left = Number(tile.x - to.x);
      const top = Number(tile.y - to.y);
      this.#read(tile, frame, "plain", (dx, dy) => {
        const distance = Math.hypot(left + dx, top + dy);
        if (!best || distance < best.distance) best = { distance, tile, dx, dy };
      });
    }
    return best && { x: best.tile.x + BigInt(best.dx), y: best.tile.y + BigInt(best.dy) };
  }
}

/** As in shading.py, the densest tenth of each kind's squares is full, and the others are paler. */
function fadeSparseSquares(data, counts, used) {
  const samples = Array.from({ length: 256 / KINDS }, () => []);
  const stride = 1 + Math.floor(used.length / DENSITY_SAMPLES);
  for (let i = 0; i < used.length; i += stride) {
    samples[kindOf(data[used[i]])].push(counts[used[i]]);
  }
  const full = samples.map((some) => some.sort((a, b) => a - b)[Math.floor(some.length * 0.9)]);
  for (const square of used) {
    const share = Math.min(counts[square] / (full[kindOf(data[square])] ?? 1), 1);
    data[square] -= Math.round((FULL - FAINTEST) * (1 - share));
  }
}
