"""Spare a compiled loop the bookkeeping that numba does at each visit.

On short rows, counting references to ``X[n]`` and allocating ``y[n] * X[n]``
cost more than the arithmetic. Neither change here reorders a sum or a product,
and ``w @ X[n]`` still goes to BLAS, so every digit is the interpreter's.
"""

import operator
from collections.abc import Callable
from typing import Any

from numba import njit, types
from numba.core import ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.untyped_passes import IRProcessing
from numba.extending import intrinsic, overload, register_jitable


def lean(loop: Callable[..., Any]) -> Callable[..., Any]:
    """Compile ``loop(X, y, w, rows, ...)``."""
    inner = njit(loop, pipeline_class=_Compiler)
    borrowed: Any = intrinsic(_borrowed)

    def outer(X: Any, y: Any, w: Any, *more: Any) -> Any:
        return inner(borrowed(X), y, borrowed(w), *more)

    return njit(outer, nogil=True)


def _borrowed(_: Any, array: Any) -> Any:
    """View an array that the caller keeps alive, and count no references."""

    def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
        view = context.make_array(array)(context, builder, given[0])
        view.meminfo = view.meminfo.type(None)
        return view._getvalue()

    return array(array), generate


def _entry(term: Any, j: int, length: int) -> Any:
    """Return entry j of a number, a vector, or a pair to be multiplied."""


@overload(_entry, jit_options={"forceinline": True})
def _typed_entry(term, j, length):  # type: ignore[no-untyped-def]
    def of_pair(term, j, length):  # type: ignore[no-untyped-def]
        return _entry(term[0], j, length) * _entry(term[1], j, length)

    def of_vector(term, j, length):  # type: ignore[no-untyped-def]
        if len(term) != length:
            raise ValueError("an update must have the shape of w")
        return term[j]

    if isinstance(term, types.BaseTuple):
        return of_pair
    if isinstance(term, types.Array):
        return of_vector
    return lambda term, j, length: term


def _in_place(operation: Callable[..., Any]) -> Callable[..., Any]:
    @register_jitable(forceinline=True)
    def update(w: Any, term: Any) -> Any:
        for j in range(len(w)):
            w[j] = operation(w[j], _entry(term, j, len(w)))
        return w

    return update


_UPDATES = {
    operator.iadd: _in_place(operator.add),
    operator.isub: _in_place(operator.sub),
}


@register_pass(mutates_CFG=False, analysis_only=False)
class _FuseUpdates(FunctionPass):
    """Turn ``w += a * b * c`` into one loop over w and ``((a, b), c)``."""

    _name = "linmod_fuse_updates"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            products = {
                line.target.name: line
                for line in block.find_insts(ir.Assign)
                if line.target.is_temp
                and getattr(line.value, "op", None) == "binop"
                and line.value.fn is operator.mul
            }
            for update in block.find_exprs("inplace_binop"):
                if update.lhs.name == "w" and update.fn in _UPDATES:
                    update.fn = update.immutable_fn = _UPDATES[update.fn]
                    _defer(update.rhs, products)
        return True


def _defer(term: Any, products: dict[str, Any]) -> None:
    if line := products.get(term.name):
        factors = [line.value.lhs, line.value.rhs]
        line.value = ir.Expr.build_tuple(factors, line.loc)
        for factor in factors:
            _defer(factor, products)


class _Compiler(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_FuseUpdates, IRProcessing)
        passes.finalize()
        return [passes]
