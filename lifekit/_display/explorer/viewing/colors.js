// The colors of cells. Their kinds, names and inks come from shading.py, with the options.

export const KINDS = 16; // a shaded square's byte is 16 × its kind + its strength
export const FULL = 15;
export const FAINTEST = 6;

const READABLE = 3; // the least contrast of a plain color with dark paper

export function kindOf(byte) {
  return Math.floor(byte / KINDS);
}

/** Whether a shaded square stands for live cells. */
export function showsLife(byte, color) {
  const hasDeadKind = color === "changes" || color === "trail"; // which is their second
  return byte > 0 && !(hasDeadKind && kindOf(byte) === 1);
}

/** Return the red, green, blue and opacity of "#rrggbb" or "#rrggbbaa". */
export function channels(color) {
  return [1, 3, 5, 7].map((at) => parseInt(color.slice(at, at + 2) || "ff", 16));
}

function luminance([red, green, blue]) {
  const linear = (channel) => (channel / 255) ** 2.2;
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05;
}

/** Lighten a color that was chosen for white paper, until it shows on dark. */
function lightened(ink, paper) {
  let color = ink;
  while (luminance(color) < READABLE * luminance(paper)) {
    color = color.map((channel, i) =>
      i < 3 ? Math.ceil(channel + (255 - channel) / 20) : channel,
    );
  }
  return color;
}

/** For kinds `[label, light, dark]`: their `labels` and `inks`, and `pixels` for each byte. */
export function palette(kinds, theme) {
  const paper = channels(theme.paper);
  const dark = luminance(paper) < 0.2;
  const colors = kinds.map(([, onLight, onDark]) => channels(dark ? onDark : onLight));
  if (dark && kinds.length === 1) colors[0] = lightened(colors[0], paper);
  return { labels: kinds.map(([label]) => label), ...paletteOf(colors) };
}

export function paletteOf(colors) {
  const table = new Uint8Array(4 * 256);
  for (const [kind, [red, green, blue, opacity]] of colors.entries()) {
    for (let strength = 1; strength <= FULL; strength++) {
      table.set([red, green, blue, (opacity * strength) / FULL], 4 * (KINDS * kind + strength));
    }
  }
  return {
    inks: colors.map(
      ([red, green, blue, opacity]) => `rgb(${red} ${green} ${blue} / ${opacity / 255})`,
    ),
    pixels: new Uint32Array(table.buffer),
  };
}
