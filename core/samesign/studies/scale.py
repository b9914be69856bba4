"""The scale of a matrix's values: inferring it, checking it, and taking logs."""

import math

import numpy as np

from samesign.formats.headings import key
from samesign.runtime.arrays import Floats
from samesign.runtime.notes import counted
from samesign.studies import signs
from samesign.studies.log import Log, problem
from samesign.studies.signs import LARGEST_LOG, SMALLEST_LINEAR, some_rows, value_range
from samesign.studies.study import Scale

SCALES = ("log", "linear", "counts", "as-is", "ln", "log10")  # all that a sheet can state
UNCLEAR, UNCLEAR_BASE = "", "?"
_BASES = {"log": 2.0, "ln": math.e, "log10": 10.0}
_LOGGED_COUNTS = {f"{name} counts": base for name, base in _BASES.items()}
_SPELLINGS = {
    **{key(name): name for name in SCALES},
    **dict.fromkeys(("tpm", "fpkm", "rpkm", "cpm"), "linear"),
    **dict.fromkeys(("count", "rawcounts"), "counts"),
    "log2": "log",
}
_WORDS = {
    "log": "log2 values",
    "ln": "natural logs",
    "log10": "log10 values",
    **dict.fromkeys(_LOGGED_COUNTS, "logs of read counts plus 1"),
    "linear": "linear values",
    "counts": "read counts",
    "as-is": "rescaled values or ratios of unknown base, whose differences are not log2 ratios",
}


def guess_scale(values: Floats, *, from_array: bool = False) -> str:
    """One of SCALES, or '' if the values leave it unclear. `from_array` speaks against read counts."""
    guess = _guess(values, from_array)
    return UNCLEAR if guess == UNCLEAR_BASE else "log" if _is_log(guess) else guess


def _is_log(scale: str) -> bool:
    return scale in (*_BASES, *_LOGGED_COUNTS, UNCLEAR_BASE)


def _guess(values: Floats, from_array: bool) -> str:
    """A key of _WORDS, UNCLEAR or UNCLEAR_BASE."""
    rows = some_rows(values)
    seen = rows[np.isfinite(rows)]
    if not seen.size:
        return UNCLEAR
    low, high = value_range(values)
    whole, zeros = (seen == np.round(seen)).all(), (seen == 0).mean()
    if high - low <= 1:
        return "linear" if signs.are_shares(seen) else "as-is"
    if signs.is_standardised(rows):
        return "as-is"
    if max(high, -low) <= LARGEST_LOG:
        if (whole and zeros > 0.3) or signs.are_ratios(seen):
            return UNCLEAR
        return _kind_of_log(values, low, high)
    if low >= 0 and whole and (not from_array or zeros > 0.05):
        if signs.have_fixed_total(values) or (low >= 10 and signs.have_one_depth(rows)):
            return "linear"
        if signs.are_too_steady(rows):
            return "linear" if low == 0 else UNCLEAR  # counts with 1 added are as steady
        return UNCLEAR if signs.may_be_fpkm(values) else "counts"
    if low >= 0 and not from_array and signs.are_estimated_counts(rows, len(values)):
        return "linear" if signs.are_too_steady(rows.round()) else "counts"
    if high < SMALLEST_LINEAR:
        middle = np.median(seen)
        if high < 50 and middle > high / 3:
            return "log"
        return "linear" if low >= 0 and middle < high / 10 else UNCLEAR
    is_wide = (seen < 0).mean() < 0.4 and np.quantile(seen, 0.999) > LARGEST_LOG
    return "linear" if is_wide or signs.is_skewed(seen) else UNCLEAR


def _kind_of_log(values: Floats, low: float, high: float) -> str:
    """Logs of x + 1 show their base if x is a count, or has a fixed total. Others show it by their reach."""
    rows = some_rows(values)
    for name, base in _BASES.items() if low == 0 else ():
        if signs.are_logged_counts(rows, base):
            return f"{name} counts"
        if signs.have_fixed_total(values, base):
            return name
    if len(values) < 100:
        return "log"
    are_levels = signs.have_own_levels(rows)
    if (rows < 0).sum() > (rows >= 0).sum() / 3:  # ratios, or centred: no reach would show their base
        return "as-is" if max(high, -low) < (6 if are_levels else 3) else "log"
    # The most expressed genes reach 2^12 or more in any usual unit, and seldom pass e^11.5 or 10^6.
    expressed = max(1, len(values) * (rows > 1).mean())
    least = np.interp(np.log10(expressed), np.log10([100, 5000]), [9, 11.5]) if are_levels else 6
    return UNCLEAR_BASE if high < least else "log"


def stated_scale(text: str) -> str:
    """What the sheet's `scale` means; '' if it is empty."""
    if text and key(text) not in _SPELLINGS:
        remedy = "Choose log, linear, counts or as-is (or log10 or ln), or leave it empty."
        raise problem(f"`scale` is {text!r}.", remedy, "scale")
    return _SPELLINGS.get(key(text), "")


def settle_scale(values: Floats, stated: str, log: Log, *, from_array: bool) -> str:
    """The `stated` scale, checked; or the one inferred. It is for `transform`."""
    if stated == "as-is":
        return stated
    guess = _guess(values, from_array)
    low, high = value_range(values)
    span = f"Its values run from {low:,.4g} to {high:,.6g}"
    if stated:
        _check_stated(values, stated, guess, span, log)
        return stated
    if guess == UNCLEAR_BASE:
        remedy = "Under `scale`, write log10, ln or log (base 2); or as-is, to keep their own unit."
        raise problem(f"{span}: they look like logs, but too small for base 2.", remedy, "scale")
    if guess == UNCLEAR:
        remedy = "Say under `scale` whether they are log (base 2), linear, counts, or to be tested as-is."
        raise problem(f"{span}, which leaves their scale unclear.", remedy, "scale")
    log.info(f"{span}, and are taken as {_WORDS[guess]}.", "Set `scale` if not.", "scale")
    return guess


def _check_stated(values: Floats, stated: str, guess: str, span: str, log: Log) -> None:
    rows = some_rows(values)
    if stated == "counts":
        if value_range(values)[0] < 0 or ((_is_log(guess) or guess == "as-is") and (rows % 1 > 0).any()):
            raise problem(f"{span}, so they are not counts.", "Correct or empty `scale`.", "scale")
    elif stated in _BASES and (abs(rows) > SMALLEST_LINEAR).mean() > 0.01:
        remedy = "Correct or empty `scale`; or write as-is, to test them without taking logs."
        raise problem(f"{span}, so they are not logs.", remedy, "scale")
    if {guess, stated} == {"counts", "linear"} or (
        guess not in (UNCLEAR, "as-is") and _is_log(guess) != _is_log(stated)
    ):
        looks = _WORDS.get(guess, "logs")
        log.warn(f"{span} and look like {looks}, but the sheet says {stated}.", "Check `scale`.", "scale")


def blank_zeros(values: Floats, scale: str, log: Log) -> None:
    """Make missing, in place, zeros that mean 'not measured': they lie apart, in well-expressed genes."""
    if scale not in ("linear", *_BASES) or len(values) < 100:
        return
    rows = some_rows(values)
    rows = rows[(rows > 0).any(axis=1)]
    if np.count_nonzero((rows == 0).any(axis=1)) < 3:
        return
    near, far = (3, 15) if scale == "linear" else np.array([2, 4]) / np.log2(_BASES[scale])
    measured = np.where(rows == 0, np.nan, rows)
    strong = np.nanmedian(measured, axis=1) > far
    zeros = np.count_nonzero(rows[strong] == 0)
    if 2 * zeros > np.count_nonzero(rows == 0) and zeros > 2 * np.count_nonzero(abs(measured[strong]) < near):
        zero = values == 0
        values[zero] = np.nan
        cause = f"0 lies far from other values, and became missing in {counted(int(zero.sum()), 'cell')}."
        log.warn(cause, "If the zeros are real, write as-is under `scale`.", "data")


def check_one_scale(values: Floats, names: list[str]) -> None:
    """Refuse a matrix in which some samples were logged and others not."""
    tops = np.fmax.reduce(values, axis=0)
    logged = (tops <= LARGEST_LOG) & (some_rows(values) % 1 > 0).any(axis=0)
    if logged.any() and tops.max() > 10 * SMALLEST_LINEAR and len(values) >= 100:
        small, large = names[np.argmax(logged)], names[np.argmax(tops)]
        cause = f"Its samples are on different scales: {small} stays under {LARGEST_LOG}, "
        cause += f"and {large} reaches {tops.max():,.0f}."
        raise problem(cause, "Put all samples on one scale, or leave some out of the sample table.", "data")


def transform(values: Floats, scale: str, log: Log) -> tuple[Scale, str]:
    """Bring the values to log2 or to counts, in place. Returns the scale that results, and what was done."""
    result: Scale = "counts" if scale.endswith("counts") else "as-is" if scale == "as-is" else "log"
    if scale == result:
        return result, "none"
    if scale == "linear":
        done = _take_logs(values)
    elif scale in _BASES:
        values *= np.log2(_BASES[scale])
        done = f"log2, from {scale}"
    else:  # logged counts still differ in depth, which only the counts can put right
        np.power(_LOGGED_COUNTS[scale], values, out=values)
        values -= 1
        np.round(values, out=values)
        done = f"counts, from {'log2' if scale == 'log counts' else scale.split()[0]}(x + 1)"
    log.info(f"Its values were transformed to {done}.", field="scale")
    return result, done


def _take_logs(values: Floats) -> str:
    low = value_range(values)[0]
    done = "log2(x)"
    if low <= 0:
        rows = some_rows(values)
        positive = rows[rows > 0]
        quartile = float(np.quantile(positive, 0.75)) if positive.size else 1.0
        offset = min(1.0, float(f"{quartile:.1g}"))  # 1 would flatten values that are all far below it
        done = f"log2({'max(x, 0)' if low < 0 else 'x'} + {offset:g})"
        np.maximum(values, 0, out=values)
        values += offset
    np.log2(values, out=values)
    return done
