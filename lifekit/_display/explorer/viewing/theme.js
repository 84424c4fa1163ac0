// The colors in theme.css, for drawing on a canvas. Two more hex digits after one give it an opacity.

const COLORS = [
  "paper",
  "live",
  "grid",
  "tens",
  "outside",
  "edge",
  "muted",
  "text",
  "box",
  "born",
  "dying",
];
const SERIES = 6;

export function readTheme(root) {
  const style = getComputedStyle(root);
  const color = (name) => style.getPropertyValue(`--lk-${name}`).trim();
  return {
    ...Object.fromEntries(COLORS.map((name) => [name, color(name)])),
    series: Array.from({ length: SERIES }, (_, number) => color(`series-${number}`)),
    fontFamily: style.fontFamily,
    fontSize: parseFloat(style.fontSize) || 13,
  };
}

export function watchTheme(changed, signal) {
  const observer = new MutationObserver(changed);
  observer.observe(document.body, { attributeFilter: ["data-jp-theme-light", "class"] });
  signal.addEventListener("abort", () => observer.disconnect());
}
