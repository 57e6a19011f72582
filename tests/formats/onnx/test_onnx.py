import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from oracles.command import ands

from ands_symbolic import BadInput, Undecided, equivalent, flow, from_mlp, load, loads, to_numpy
from ands_symbolic.formats.onnx.operators import RoundedWeights
from ands_symbolic.model.pair import as_representation
from ands_symbolic.runtime.budget import Budget
from ands_symbolic.runtime.errors import OutOfTime

onnx = pytest.importorskip("onnx")
from onnx.reference import ReferenceEvaluator  # noqa: E402

rng = np.random.default_rng(0)
SHAPES = {"W1": (5, 2), "b1": 5, "W2": (2, 5), "b2": 2, "M": (2, 2), "c": ()}
WEIGHTS = {name: np.float32(rng.normal(size=shape)) for name, shape in SHAPES.items()}
WEIGHTS |= {"V1": WEIGHTS["W1"].T, "V2": WEIGHTS["W2"].T}
GEMM = "u = Gemm<transB=1>(x, W1, b1) h = Tanh(u) y = Gemm<transB=1>(h, W2, b2)"


def graph(body=GEMM, shape="1,2", opset=18, more="", functions="", **changed):
    header = f'<ir_version: 9, opset_import: ["": {opset}, "own": 1]>'
    signature = f"f ({more} float[{shape}] x) => (float[{shape}] y)"
    model = onnx.parser.parse_model(f"{header} {signature} {{ {body} }} {functions}")
    for name, array in (WEIGHTS | changed).items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(array), name))
    return model


def exact(body, shape="1,2", **changed):
    """With weights whose products can be written down; iK is the list [K] of integers."""
    weights = {"M": np.float32([[1, -2], [3, 4]]), "b": np.float32([1, -3]), "c": np.float32(3)}
    whole = {f"i{k}": [k] for k in range(4)} | {"last": [-1]}
    return graph(body, shape, **weights | whole | changed)


def saved(model, path):
    path.write_bytes(model.SerializeToString())
    return path


@pytest.mark.parametrize(
    ("body", "shape"),
    [
        (GEMM, "1,2"),
        (GEMM, "batch,2"),
        ("p = MatMul(x, V1) u = Add(b1, p) h = Sigmoid(u) q = MatMul(h, V2) y = Add(q, b2)", "2"),
        ("u = MatMul(W1, x) h = Tanh(u) y = MatMul(W2, h)", "2,1"),
        ("u = MatMul(W1, x) h = Tanh(u) y = MatMul(W2, h)", "2"),
        ("u = Gemm<alpha=0.3, beta=-2.0>(x, V1, b1) h = Tanh(u) y = Gemm(h, V2)", "1,2"),
        ("h = Tanh(x) p = MatMul(h, M) q = Sub(p, x) y = Div(q, c)", "1,1,2"),
        (
            "a = Constant<value_ints=[-1]>() z = Unsqueeze(x, a) u = MatMul(W1, z) h = Tanh(u) "
            "p = MatMul(W2, h) y = Squeeze(p, a)",
            "batch,2",
        ),
        ("h = Sigmoid(x) k = Tanh(x) p = Mul(b2, h) q = Neg(k) y = Add(p, q)", "1,2"),
        ("T = Transpose(M) k = Constant<value_float=2.5>() p = MatMul(x, T) y = Mul(p, k)", "2"),
        (
            "a = Constant<value_ints=[0]>() z = Unsqueeze(x, a) f = Flatten(z) u = Gemm(f, M) "
            "h = Tanh(u) s = Constant<value_ints=[-1]>() y = Reshape(h, s)",
            "2",
        ),
    ],
)
def test_the_field_is_what_the_graph_computes(body, shape, tmp_path):
    model, x = graph(body, shape), np.float32([0.3, -0.7])
    lengths = [int(length) for length in shape.replace("batch", "1").split(",")]
    [expected] = ReferenceEvaluator(model).run(None, {"x": x.reshape(lengths)})
    mu = load(saved(model, tmp_path / "m.onnx"))
    assert to_numpy(mu)(0, x) == pytest.approx(expected.ravel(), abs=1e-5)


@pytest.mark.parametrize("name", ["batch", "concat", "matlab", "shape"])
def test_files_that_exporters_wrote(name):
    top = "x2" if name == "concat" else "3 tanh(2x1 - x2 + 1/2)"
    bottom = "3 tanh(2x1 - x2 + 1/2)" if name == "concat" else "1 - tanh(2x1 - x2 + 1/2)/4"
    found = load(Path(__file__).parent / "exported" / f"{name}.onnx")
    assert found == loads(f"x1' = {top}\nx2' = {bottom}")


TINY = 2.0**-30
READ = {
    "slices": (
        exact(
            "p = Slice(x, i1, i2, i1) q = Slice(x, i0, i1, i1) h = Tanh(q) y = Concat<axis=1>(p, h)"
        ),
        "x2; tanh(x1)",
    ),
    "split": (exact("p, q = Split<axis=1, num_outputs=2>(x) y = Concat<axis=1>(q, p)"), "x2; x1"),
    "sequence": (
        exact("s = SplitToSequence<axis=1>(x) p = SequenceAt(s, k) y = Mul(p, b)", k=1),
        "x2; -3x2",
    ),
    "gather": (exact("y = Gather<axis=1>(x, k)", k=[1, 1]), "x2; x2"),
    "pad": (exact("p = Pad(x, k, c) y = Slice(p, i1, i3, i1)", k=[0, 0, 0, 1]), "x2; 3"),
    "where": (exact("k = Greater(b, c0) y = Where(k, x, c)", c0=np.float32(0)), "x1; 3"),
    "scatter": (
        exact('h = Tanh(x) y = ScatterElements<axis=1, reduction="add">(x, k, h)', k=[[1, 1]]),
        "x1; x2 + tanh(x1) + tanh(x2)",
    ),
    "cumulative sum": (exact("y = CumSum(x, k)", k=1), "x1; x1 + x2"),
    "a mean of three": (
        exact("m = ReduceMean(x, last) y = Sub(m, x)", "b,3"),
        "; ".join(f"(x1 + x2 + x3)/3 - x{k}" for k in (1, 2, 3)),
    ),
    "pooling": (
        exact("y = AveragePool<kernel_shape=[3], pads=[1, 1]>(x)", "1,1,3"),
        "(x1 + x2)/2; (x1 + x2 + x3)/3; (x2 + x3)/2",
    ),
    "einsum": (exact('y = Einsum<equation="ij,bj->bi">(M, x)', "5,2"), "x1 - 2x2; 3x1 + 4x2"),
    "convolution": (
        exact("h = Tanh(x) y = Conv<pads=[1, 0]>(h, K)", "1,1,2", K=np.float32([[[5, 7]]])),
        "7 tanh(x1); 5 tanh(x1) + 7 tanh(x2)",
    ),
    "states as channels": (exact("y = Tanh(x)", "1,2,1,1"), "tanh(x1); tanh(x2)"),
    "a column": (exact("s = ReduceSum(x) y = Sub(s, x)", "2,1"), "x2; x1"),
    "a batch of scalars": (exact("y = Tanh(x)", "b,1"), "tanh(x1)"),
    "a batch that only 1 fits": (exact("y = Reshape(x, k)", "b,2", k=[1, 2]), "x1; x2"),
    "a huge batch": (exact("f = Flatten(x) y = Gemm(f, M)", "9000000,2"), "x1 + 3x2; 4x2 - 2x1"),
    "batch normalisation": (
        exact(
            "y = BatchNormalization<epsilon=1.0, momentum=0.9>(x, b, b, b, v)",
            opset=9,
            v=np.float32([1, 3]),
        ),
        "(x1 - 1)/sqrt(2) + 1; -3(x2 + 3)/2 - 3",
    ),
    "dropout": (exact("y, mask = Dropout(x)"), "x1; x2"),
    "a sigmoid by exp": (
        exact("n = Neg(x) e = Exp(n) d = Add(c, e) y = Reciprocal(d)"),
        "sigmoid(x1 + log(3))/3; sigmoid(x2 + log(3))/3",
    ),
    "a tanh by exp": (
        exact("n = Neg(x) p = Exp(x) q = Exp(n) u = Sub(p, q) v = Add(q, p) y = Div(u, v)"),
        "tanh(x1); tanh(x2)",
    ),
    "a branch": (
        exact(
            "n = Size(x) k = Equal(n, i2) y = If(k) <then_branch = a () => (p) { p = Tanh(x) }, "
            "else_branch = b () => (q) { q = Relu(x) }>"
        ),
        "tanh(x1); tanh(x2)",
    ),
    "a function": (
        exact(
            "y = own.Layer(x)",
            functions='<domain: "own", opset_import: ["": 18]> Layer (u) => (v) { v = Tanh(u) }',
        ),
        "tanh(x1); tanh(x2)",
    ),
    "nodes that nothing uses": (exact("r = Relu(x) s = other.Op(r) y = Neg(x)"), "-x1; -x2"),
    "a second layer with the weight 0": (
        exact("h = Tanh(x) k = Tanh(h) z = Mul(k, o) y = Add(h, z)", o=np.float32(0)),
        "tanh(x1); tanh(x2)",
    ),
    "the time with the weight 0": (
        exact("z = Mul(t, o) y = Sub(z, x)", more="float[1] t,", o=np.float32(0)),
        "-x1; -x2",
    ),
    "Dale's law": (
        exact("a = Abs(M) w = Mul(a, b) h = Tanh(x) y = MatMul(h, w)"),
        "tanh(x1) + 3 tanh(x2); -6 tanh(x1) - 12 tanh(x2)",
    ),
    "float16 behind a cast": (
        exact("w = Cast<to=1>(h) y = Mul(x, w)", h=np.float16([0.1, 3])),
        "819 x1/8192; 3x2",
    ),
    "a cast rounds a stored weight": (
        exact("h = Cast<to=10>(f) w = Cast<to=1>(h) y = Mul(x, w)", f=np.float32([0.1, 3])),
        "819 x1/8192; 3x2",
    ),
    "a cast does not round the state": (exact("h = Cast<to=10>(x) y = CastLike(h, c)"), "x1; x2"),
    "integers divide as integers": (
        exact("q = Div(k, i2) w = Cast<to=1>(q) y = Mul(x, w)", k=[7, -7]),
        "3x1; -3x2",
    ),
    "a sum that floats would round": (
        exact("w = Add(b, e) y = Mul(x, w)", e=np.float32(TINY)),
        "(1 + 2^-30) x1; (2^-30 - 3) x2",
    ),
    "a comparison that floats would get wrong": (
        exact("w = Add(b, e) k = Greater(w, b) y = Where(k, x, c)", e=np.float32(TINY)),
        "x1; x2",
    ),
    "a quotient": (exact("w = Div(b, c) y = Mul(x, w)"), "x1/3; -x2"),
    "a product of matrices": (
        exact("w = MatMul(M, M) y = MatMul(x, w)"),
        "-5x1 + 15x2; 10x2 - 10x1",
    ),
    "time constants by exp": (exact("w = Exp(b) y = Div(x, w)"), "exp(-1) x1; exp(3) x2"),
    "a constant gate": (exact("w = Sigmoid(b) y = Mul(w, x)"), "sigmoid(1) x1; sigmoid(-3) x2"),
    "softplus": (exact("w = Softplus(c) y = Mul(w, x)"), "log(1 + exp(3)) x1; log(1 + exp(3)) x2"),
    "a norm": (exact("w = ReduceL2(b) y = Div(x, w)"), "x1/sqrt(10); x2/sqrt(10)"),
    "an identity matrix": (exact("e = EyeLike(M) w = Sub(M, e) y = Gemm(x, w)"), "3x2; 3x2 - 2x1"),
    "a length by way of floats": (
        exact("q = Div(c, c) k = Cast<to=7>(q) s = Gather<axis=1>(x, k) y = Mul(s, b)"),
        "x2; -3x2",
    ),
}


@pytest.mark.parametrize(("model", "sides"), READ.values(), ids=READ)
def test_the_field_in_real_arithmetic(model, sides, tmp_path):
    expected = loads("\n".join(f"x{k}' = {side}" for k, side in enumerate(sides.split(";"), 1)))
    with warnings.catch_warnings():
        warnings.simplefilter("error", RoundedWeights)
        found = load(saved(model, tmp_path / "m.onnx"))
    assert equivalent(found, expected).status == "proved"


def test_a_constant_without_an_exact_form_is_rounded_and_the_user_is_told(tmp_path):
    path = saved(exact("w = Sin(b) y = Mul(x, w)"), tmp_path / "m.onnx")
    with pytest.warns(RoundedWeights, match=r"'w' \(Sin\)"):
        assert to_numpy(load(path))(0, [1, 1]).tolist() == np.sin(np.float32([1, -3])).tolist()
    assert "note: " in (err := ands("show", path).err) and "rounded values" in err


def test_units_stay_as_they_were_written(tmp_path):
    weights = {"W1": np.float32([[1, 0], [1, 0], [0, 0], [2, 1], [0, 1]])}
    weights["W2"] = np.float32([[1, 1, 1, 0, 1]] * 2)
    assert load(saved(graph(**weights), tmp_path / "m.onnx")).r == 5
    moved = exact("p = Gather<axis=1>(x, k) y = Tanh(p)", k=[1, 0])
    assert load(saved(moved, tmp_path / "m.onnx")).r == 0


def test_a_time_limit_stops_the_reading(tmp_path):
    with pytest.raises(OutOfTime), Budget(1e-9).enforced():
        load(saved(graph(), tmp_path / "m.onnx"))


def test_weights_are_exact(tmp_path):
    arrays = [WEIGHTS[name] for name in ("W1", "b1", "W2", "b2")]
    assert load(saved(graph(), tmp_path / "m.onnx")) == from_mlp(*arrays, layout="out_in")
    assert load(saved(graph("h = Tanh(x) y = Gemm(h, M)"), tmp_path / "m.onnx")).r == 0


def test_shuffled_units_are_equivalent_until_a_last_place_moves(tmp_path):
    order, signs = [3, 0, 4, 2, 1], np.float32([1, -1, -1, 1, -1])
    twin = {
        "W1": WEIGHTS["W1"][order] * signs[:, None],
        "b1": WEIGHTS["b1"][order] * signs,
        "W2": WEIGHTS["W2"][:, order] * signs,
    }
    original = saved(graph(), tmp_path / "a.onnx")
    assert ands("equiv", original, saved(graph(**twin), tmp_path / "b.onnx")).status == 0
    twin["W1"][2, 1] = np.nextafter(twin["W1"][2, 1], np.float32(9))
    assert ands("equiv", original, saved(graph(**twin), tmp_path / "b.onnx")).status == 1


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (graph(GEMM.replace("Tanh", "Relu")), r"'h' \(Relu\) is applied to a value that depends"),
        (graph("y = Exp(x)"), r"'y' \(Exp\) is applied"),
        (graph("y = Softmax(x)"), "Softmax"),
        (graph("k = Less(x, c) y = Where(k, x, c)"), r"'k' \(Less\) is applied"),
        (graph("k = Greater(x, o) y = Where(k, x, x)", o=np.float32(20)), "comparison"),
        (graph("k = Greater(x, o) y = Cast<to=1>(k)", o=np.float32(20)), "comparison"),
        (graph("k = Greater(x, o) s = Softplus(x) y = Where(k, s, x)", o=np.float32(20)), "compar"),
        (graph("k = Greater(x, o) s = Softplus(x) y = Where(k, x, s)", o=np.float32(2)), "Greater"),
        (graph("k = Greater(x, o) s = Softplus(x) y = Where(k, x, s)", o=np.float32(20)), "Softpl"),
        (graph("y = Pow(x, c)"), "Pow"),
        (graph("e = Exp(x) d = Sub(e, o) y = Div(o, d)", o=np.float32(1)), "divides"),
        (graph("e = Exp(x) d = Add(e, o) y = Div(x, d)", o=np.float32(1)), "divides"),
        (graph("y = Div(x, o)", o=np.float32(0)), "zero"),
        (graph("w = Log(o) y = Mul(x, w)", o=np.float32(-1)), "Log"),
        (graph("y = Add(t, x)", more="float[1] t,"), "2 of the inputs 't', 'x'"),
        (graph("w = RandomNormalLike(M) y = Gemm(x, w)"), "random"),
        (graph("y = Dropout(x, c, on)", on=True), "training mode"),
        (graph("y = BatchNormalization<training_mode=1>(x, b2, b2, b2, b2)"), "training mode"),
        (graph("y = Add<axis=0, broadcast=1>(x, b2)", "2,2", opset=6), "before opset 7"),
        (graph("y = AveragePool<kernel_shape=[1], ceil_mode=1>(x)", "1,1,2"), "ceil_mode=0"),
        (graph("w = Expand(c, k) y = Mul(x, w)", k=[10**6] * 2), "more than 50,000,000"),
        (graph("m = ReduceMean(x, k) y = Sub(x, m)", "6,2", k=[0]), "rows alike and apart"),
        (graph("m = ReduceMean(x, k) y = Sub(x, m)", "b,2", k=[0]), "rows alike and apart"),
        (graph("m = ReduceMean(x, k) y = Sub(x, m)", "b,1", k=[0]), "rows alike and apart"),
        (graph("y = Transpose(x)", "2,2"), "rows alike and apart"),
        (graph("h = Tanh(x) u = Gemm(h, M) y = Tanh(u)"), "second nonlinear layer"),
        (graph("h = Sigmoid(x) y = Mul(x, h)"), "multiplies two terms"),
        (graph("y = Div(c, x)"), "divides"),
        (graph("y = Gemm(x, V1)"), "2 inputs to 5 outputs"),
        (graph("y = Gemm(x, W1)"), "does not fit"),
        (graph("y = Add(x, M)", "2,2"), "rows alike and apart"),
        (graph("y = MatMul(M, x)", "2,2"), "rows alike and apart"),
        (graph("y = Add(x, missing)"), "uses 'missing' before it has a value"),
        (graph("y = Cast<to=7>(x)"), "Cast"),
        (graph("y = other.Tanh(x)"), "other.Tanh"),
        (graph(shape="1,n"), "fixed length"),
        (graph(b1=np.float32([np.nan] * 5)), "NaN"),
        (onnx.ModelProto(), "0 inputs"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_graphs_are_refused(model, message, tmp_path):
    with pytest.raises(BadInput, match=message):
        as_representation(load(saved(model, tmp_path / "m.onnx")))


def test_only_the_companion_file_is_read(tmp_path):
    path, expected = tmp_path / "m.onnx", load(saved(graph(), tmp_path / "whole.onnx"))
    onnx.save(graph(), path, save_as_external_data=True, location="m.onnx.data", size_threshold=0)
    assert load(path) == expected
    other = (tmp_path / "m.onnx.data").rename(tmp_path / "other")
    with pytest.raises(BadInput, match=r"m\.onnx\.data: there is no such file"):
        load(path)
    (tmp_path / "m.onnx.data").symlink_to(other)
    with pytest.raises(BadInput, match="only a plain file"):
        load(path)
    for location in ("other", str(other), f"../{tmp_path.name}/other"):
        model = onnx.load(path, load_external_data=False)
        for tensor in model.graph.initializer:
            tensor.external_data[0].value = location
        with pytest.raises(BadInput, match="only a plain file"):
            load(saved(model, tmp_path / "moved.onnx"))


def test_a_path_in_an_attribute_is_not_opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("other").write_bytes(np.float32([2]).tobytes())
    model = graph("w = ConstantOfShape<value=float[1] {1}>(k) y = Mul(x, w)", k=[2])
    tensor = model.graph.node[0].attribute[0].t
    tensor.data_location = tensor.EXTERNAL
    tensor.external_data.add(key="location", value="other")
    with pytest.raises(BadInput, match="only a plain file"):
        load(saved(model, tmp_path / "m.onnx"))


def test_no_command_replaces_the_companion_file(tmp_path):
    path, companion = tmp_path / "m.onnx", tmp_path / "m.onnx.data"
    onnx.save(graph(), path, save_as_external_data=True, location=companion.name, size_threshold=0)
    before = companion.read_bytes()
    outcome = ands("flow", path, "--from", "0,0", "--to", 1, "--samples", 2, "-o", companion)
    assert outcome.status == 2 and "is an input" in outcome.err
    assert companion.read_bytes() == before


def test_an_old_evaluator_is_not_trusted(tmp_path, monkeypatch):
    monkeypatch.setattr(onnx, "__version__", "1.17.0")
    with pytest.raises(BadInput, match=r"newer onnx than 1\.17"):
        load(saved(graph("y = Flatten(x)"), tmp_path / "m.onnx"))


def test_a_damaged_file_and_a_missing_extra(tmp_path, monkeypatch):
    path = tmp_path / "m.onnx"
    path.write_bytes(graph().SerializeToString()[:-40])
    with pytest.raises(BadInput, match="cut short"):
        load(path)
    path.write_bytes(graph().SerializeToString().replace(b"Tanh", b"Ta\xffh"))
    with pytest.raises(BadInput, match="the node 'h'"):
        load(path)
    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(BadInput, match=r'pip install "\.\[onnx\]"'):
        load(path)


SCALED = """<domain: "own", opset_import: ["": 18, "own": 1]>
    Scaled <a: float = 2.0> (p, q) => (r) { r = Gemm<alpha: float = @a>(p, q) }"""
CALLER = """<domain: "own", opset_import: ["": 18, "own": 1]>
    Caller <%s> (p, q) => (r) { r = own.Scaled<a: float = @k>(p, q) }"""


@pytest.mark.parametrize(
    ("body", "functions", "factor"),
    [
        ("y = own.Scaled(x, M)", SCALED, 2),
        ("y = own.Scaled<a=3.0>(x, M)", SCALED, 3),
        ("y = own.Caller(x, M)", SCALED + CALLER % "k: float = 5.0", 5),
    ],
)
def test_a_function_keeps_its_default_attributes(body, functions, factor, tmp_path):
    model = exact(body, "1,1", functions=functions, M=np.float32([[1]]))
    assert load(saved(model, tmp_path / "f.onnx")) == loads(f"x1' = {factor}*x1")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (
            exact("s = Shape<end=1>(x) k = Cast<to=1>(s) y = Div(x, k)", "batch,2"),
            "another to a batch of two",
        ),
        (exact("f = Flatten(x) y = Add(x, f)", "2,1,2"), "4 inputs to 8 outputs"),
        (exact("y = Transpose<perm=[0,2,1]>(x)", "1,2,3"), "the shape of the state"),
        (exact("s = Softmax<axis=0>(M) y = MatMul(x, s)", opset=11), "from opset 13 on"),
        (exact("y = own.Caller(x, M)", functions=SCALED + CALLER % "k"), "its default"),
    ],
)
def test_a_graph_is_not_read_as_a_field_that_it_does_not_compute(model, message, tmp_path):
    with pytest.raises(BadInput, match=message):
        load(saved(model, tmp_path / "f.onnx"))


def test_a_softmax_along_the_last_axis_is_the_same_in_every_opset(tmp_path):
    old, new = (exact("s = Softmax(M) y = MatMul(x, s)", opset=k) for k in (11, 13))
    assert load(saved(old, tmp_path / "old.onnx")) == load(saved(new, tmp_path / "new.onnx"))


@pytest.mark.parametrize("shape", ["1,2", "b,2", "3,2"])
@pytest.mark.parametrize(
    "nodes",
    [
        "h = Tanh(x) u = Gemm(h, M) y = Tanh(u)",
        "u = Gemm(x, M) g = Sigmoid(u) h = Sin(x) y = Mul(g, h)",
        "s = Softplus(x) r = Sqrt(s) l = Log(s) p = Pow(s, x) q = Div(l, r) y = Add(p, q)",
        'g = Gelu<approximate="tanh">(x) m = Mish(g) y = Cos(m)',
    ],
)
def test_smooth_graphs_have_the_values_of_the_evaluator(nodes, shape, tmp_path):
    from onnx.reference import ReferenceEvaluator

    from ands_symbolic.fields.of_model import field_of

    model, x = graph(nodes, shape, opset=20), np.float32([[0.3, -1.2]])
    [expected] = ReferenceEvaluator(model).run(None, {"x": x})
    found = field_of(load(saved(model, tmp_path / "m.onnx"))).floats(0, x[0])
    assert found == pytest.approx(expected[0], abs=1e-5)


@pytest.mark.parametrize(
    "body",
    [
        "w = Log(x) p = Mul(w, o)",
        "w = Sqrt(x) p = Sub(w, w)",
        "w = Log(x) h = Sin(w) p = MatMul(h, Z)",
        "w = Log(x) q = Mul(w, o) p = Tanh(q)",
        "w = Log(x) q = Mul(w, o) p = Mul(q, x)",
        "w = Log(x) q = Mul(w, o) p = Softplus(q)",
        "w = Reciprocal(x) p = Pow(w, o)",
        "w = Log(x) q = Mul(w, Z) p = MatMul(x, q)",
    ],
)
def test_a_term_with_the_weight_0_keeps_its_domain(body, tmp_path):
    zeros = {"o": np.float32(0), "Z": np.zeros((2, 2), np.float32)}
    model = load(saved(exact(f"{body} y = Sub(p, c)", **zeros), tmp_path / "m.onnx"))
    assert flow(model, "4,4", 1, digits=3).state[0] > 0
    with pytest.raises(Undecided, match="defined"):
        flow(model, "0,4", 1, digits=3)


@pytest.mark.parametrize("operator", ["Abs", "Relu", "Sign", "Floor", "Erf", "Softmax"])
def test_a_value_that_may_be_undefined_is_never_taken_for_a_constant(operator, tmp_path):
    body = f"w = Log(x) q = Mul(w, o) r = Add(q, c) p = {operator}(r) y = Sub(p, x)"
    path = saved(exact(body, o=np.float32(0)), tmp_path / "m.onnx")
    with pytest.raises((BadInput, Undecided), match=f"defined|{operator}"):
        flow(load(path), "-1,4", 1, digits=3)


def test_a_term_with_the_weight_0_that_is_always_defined_may_go(tmp_path):
    model = exact("w = Pow(x, c) p = Mul(w, o) y = Sub(p, x)", o=np.float32(0))
    assert as_representation(load(saved(model, tmp_path / "m.onnx"))).r == 0
