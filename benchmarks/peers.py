"""scikit-learn's trees as the other converters export them.

Each converter is imported where it is used, so that --check runs even if one of them no longer loads.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.case import Entry
from fuzzynose.estimators.trees.granulator import FuzzyGranulator

EMLEARN_TABLE_CLASSES = 30  # the most that its table form takes

_EXPF_GRANULES = """
#include <math.h>
#include "peer.h"
static const float centers[{count}][3] = {{{centers}}};
static const float gains[{count}] = {{{gains}}};
static int32_t classify(const float *row)
{{
    float granules[{count}][3];
    for (uint8_t f = 0; f < {count}; f++) {{
        for (uint8_t g = 0; g < 3; g++) {{
            const float distance = row[f] - centers[f][g];
            granules[f][g] = expf(distance * distance * gains[f]);
        }}
    }}
    return peer_predict(&granules[0][0], 3 * {count});
}}
"""
_M2CGEN_ARGMAX = """
#include "peer.h"
static uint8_t classify(float *row)
{{
    float shares[{classes}];
    uint8_t best = 0;
    score(row, shares);
    for (uint8_t i = 1; i < {classes}; i++) if (shares[i] > shares[best]) best = i;
    return best;
}}
"""


def _entry(
    name: str, sources: dict[str, str], call: str, rows: NDArray[Any], expected: Any, **more: Any
) -> Entry:
    return Entry(name, sources, more.pop("include", "peer.h"), call, rows, expected, exact=False, **more)


def _emlearn() -> Any:
    with np.errstate():  # importing emlearn makes NumPy raise on every underflow, everywhere
        import emlearn
    return emlearn


def _emlearn_header(estimator: Any, dtype: str, method: str = "inline") -> dict[str, str]:
    converted = _emlearn().convert(estimator, method=method, dtype=dtype)
    return {"peer.h": converted.save(name="peer", include_proba=False)}


def emlearn_inline(name: str, estimator: Any, rows: NDArray[Any], function: str = "predict") -> Entry:
    """`function` is its public "predict", or "tree_0" for a tree without the vote."""
    sources = _emlearn_header(estimator, f"{rows.dtype.name}_t")
    return _entry(name, sources, f"peer_{function}(row, {rows.shape[1]})", rows, estimator.predict(rows))


def emlearn_table(name: str, estimator: Any, rows: NDArray[Any]) -> Entry:
    """Its "loadable" form, which an AVR holds in RAM."""
    headers = {path.name: path.read_text("utf-8") for path in Path(_emlearn().includedir).glob("eml_*.h")}
    sources = headers | _emlearn_header(estimator, "int16_t", "loadable")
    call = f"peer_predict(row, {rows.shape[1]})"
    return _entry(name, sources, call, rows, estimator.predict(rows), rv32=False)


def emlearn_on_granules(name: str, granulator: FuzzyGranulator, estimator: Any, rows: NDArray[Any]) -> Entry:
    """An FGDT deployed without folding: memberships in floating point, then a tree over them."""
    include = _EXPF_GRANULES.format(
        count=rows.shape[1],
        centers=", ".join(f"{{{low}f, {mean}f, {high}f}}" for low, mean, high in granulator.centers_),
        gains=", ".join(f"{-0.5 / sigma**2}f" for sigma in granulator.sigmas_),
    )
    sources, expected = _emlearn_header(estimator, "float"), estimator.predict(granulator.transform(rows))
    floats = rows.astype(np.float32)
    return _entry(name, sources, "classify(row)", floats, expected, include=include, rv32=False)


def m2cgen_entry(name: str, estimator: Any, rows: NDArray[Any]) -> Entry:
    """With float for double, as it is on AVR anyway."""
    import m2cgen

    sources = {
        "peer.h": m2cgen.export_to_c(estimator).replace("double", "float"),
        "string.h": "#define memcpy __builtin_memcpy\n",  # RV32 is built with no C library
    }
    include, floats = _M2CGEN_ARGMAX.format(classes=estimator.n_classes_), rows.astype(np.float32)
    return _entry(name, sources, "classify(row)", floats, estimator.predict(rows), include=include)


def micromlgen_entry(name: str, estimator: Any, rows: NDArray[Any]) -> Entry:
    from micromlgen.decisiontreeclassifier import port_decisiontree
    from micromlgen.randomforestclassifier import port_randomforest

    port = port_randomforest if hasattr(estimator, "estimators_") else port_decisiontree
    sources = {"peer.h": port(estimator, classname="Peer"), "cstdarg": ""}  # avr-g++ has no such header
    call, floats = "Eloquent::ML::Port::Peer().predict(row)", rows.astype(np.float32)
    return _entry(name, sources, call, floats, estimator.predict(rows), cplusplus=True)
