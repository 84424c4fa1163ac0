// Exact numbers of any size, as people read and type them.

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const MOST_DIGITS = 1000;
const LEADING_DIGITS = 3; // that are kept of a long number
const NEAR = 1_000_000n; // A counter closer than this to a round number is given as a sum.

export function clamp(value, low, high) {
  if (value < low) return low;
  return value > high ? high : value;
}

/** Division of BigInts that rounds down, for negative numbers too. */
export function floorDivide(a, b) {
  return a / b - (a % b < 0n ? 1n : 0n);
}

/** 1,234,567 */
export function grouped(number) {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** Round a long, positive BigInt to its leading digits. */
function rounded(number) {
  const unit = 10n ** BigInt(String(number).length - LEADING_DIGITS);
  return ((number + unit / 2n) / unit) * unit;
}

/** 10³⁰ or 1.67×10²⁹, for a number that is already rounded. */
function scientific(round) {
  const digits = String(round);
  const mantissa = Number(`${digits[0]}.${digits.slice(1, LEADING_DIGITS)}`);
  const exponent = String(digits.length - 1).replace(/\d/g, (digit) => RAISED[digit]);
  return mantissa === 1 ? `10${exponent}` : `${mantissa}×10${exponent}`;
}

/** In full up to so many digits, and then as 10³⁰, or as ≈1.67×10²⁹ if that isn't exact. */
export function brief(number, most = 13) {
  const value = BigInt(number);
  const size = value < 0n ? -value : value;
  if (String(size).length <= most) return grouped(value);
  const round = rounded(size);
  return `${round === size ? "" : "≈"}${value < 0n ? "-" : ""}${scientific(round)}`;
}

/** As `brief`, but so that each change by one is seen: 10³⁰ − 1, or ≈1.67×10²⁹ …713. */
export function briefCounter(number, most = 13) {
  const count = BigInt(number);
  if (String(count).length <= most) return grouped(count);
  const round = rounded(count);
  const rest = count - round;
  if (rest === 0n) return scientific(round);
  if (rest > 0n && rest < NEAR) return `${scientific(round)} + ${grouped(rest)}`;
  if (rest < 0n && -rest < NEAR) return `${scientific(round)} − ${grouped(-rest)}`;
  return `≈${scientific(round)} …${String(count).slice(-3)}`;
}

/** Read 1000000, 1e6, 2.5e6, 10^6 or 10**6. Anything else gives null. */
function parseTerm(text) {
  const power = /^(\d{1,9})(?:\^|\*\*)(\d{1,4})$/.exec(text);
  if (power) return BigInt(power[1]) ** BigInt(power[2]);
  const decimal = /^(\d+)(?:\.(\d+)(?=e))?(?:e(\d{1,4}))?$/.exec(text);
  if (!decimal) return null;
  const [, whole, fraction = "", exponent = "0"] = decimal;
  const zeros = Number(exponent) - fraction.length;
  return zeros < 0 ? null : BigInt(whole + fraction + "0".repeat(zeros));
}

/** Read a count such as 1,000,000 or 10^6, or one plus or minus another. Else return null. */
export function parseCount(text) {
  const bare = text
    .toLowerCase()
    .replace(/[\s_]|,(?=\d{3}(?!\d))/g, "") // spaces, and commas between thousands
    .replaceAll("e+", "e");
  const [first, sign, second = "0", ...more] = bare.split(/([-+−])/);
  const a = parseTerm(first);
  const b = parseTerm(second);
  if (a === null || b === null || more.length) return null;
  const count = sign === "+" ? a + b : a - b;
  return count >= 0n && String(count).length <= MOST_DIGITS ? count : null;
}
