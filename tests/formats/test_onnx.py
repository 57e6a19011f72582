import sys

import numpy as np
import pytest
from support_formats import ands

from ands_symbolic import BadInput, from_mlp, load, to_numpy

onnx = pytest.importorskip("onnx")
from onnx.reference import ReferenceEvaluator  # noqa: E402

rng = np.random.default_rng(0)
SHAPES = {"W1": (5, 2), "b1": 5, "W2": (2, 5), "b2": 2, "M": (2, 2), "c": ()}
WEIGHTS = {name: np.float32(rng.normal(size=shape)) for name, shape in SHAPES.items()}
WEIGHTS |= {"V1": WEIGHTS["W1"].T, "V2": WEIGHTS["W2"].T}
GEMM = "u = Gemm<transB=1>(x, W1, b1) h = Tanh(u) y = Gemm<transB=1>(h, W2, b2)"


def graph(body=GEMM, shape="1,2", **changed):
    header = f'<ir_version: 9, opset_import: ["": 18]> f (float[{shape}] x) => (float[{shape}] y)'
    model = onnx.parser.parse_model(f"{header} {{ {body} }}")
    for name, array in (WEIGHTS | changed).items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(array), name))
    return model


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
        (graph(GEMM.replace("Tanh", "Relu")), r"'h' \(Relu\) is outside the family"),
        (graph("h = Tanh(x) u = Gemm(h, M) y = Tanh(u)"), "second nonlinear layer"),
        (graph("h = Sigmoid(x) y = Mul(x, h)"), "multiplies two terms"),
        (graph("y = Div(c, x)"), "divides"),
        (
            graph("s = Add(c, c) q = Div(s, b2) k = Cast<to=1>(q) y = Mul(x, k)", c=7, b2=4),
            "computes with integers",
        ),
        (graph("y = Gemm(x, V1)"), "2 inputs to 5 outputs"),
        (graph("y = Gemm(x, W1)"), "does not fit"),
        (graph("y = Add(x, M)", "2,2"), "2 inputs to 4 outputs"),
        (graph("y = MatMul(M, x)", "2,2"), "does not fit"),
        (graph("p = Mul(x, b2) T = Transpose(p) y = MatMul(b2, T)", "1,2,1"), "does not fit"),
        (graph("y = Add(x, missing)"), "does not fit"),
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
        load(saved(model, tmp_path / "m.onnx"))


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


def test_a_damaged_file_and_a_missing_extra(tmp_path, monkeypatch):
    path = tmp_path / "m.onnx"
    path.write_bytes(graph().SerializeToString()[:-40])
    with pytest.raises(BadInput, match="cut short"):
        load(path)
    path.write_bytes(graph().SerializeToString().replace(b"Tanh", b"Ta\xffh"))
    with pytest.raises(BadInput, match="outside the family"):
        load(path)
    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(BadInput, match=r'pip install "\.\[onnx\]"'):
        load(path)
