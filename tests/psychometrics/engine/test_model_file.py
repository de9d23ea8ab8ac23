import contextlib
import io
import json
import pickle
import time
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from psychometrics.engine import model_file
from psychometrics.engine.model_file import ModelFile, ModelFileError, dump, load

MODEL = ModelFile(
    method="battery",
    header={"columns": ["sounds.01", "größe.02"], "rank": 2},
    arrays={"items": np.arange(6.0).reshape(3, 2), "link/kept": np.array([True, False])},
    evidence={"held_out": {"r": 0.5, "auc": None}, "floors": []},
    provenance={"seed": 7},
)


def repacked(changes, compression=zipfile.ZIP_DEFLATED):
    """The example's file with some entries replaced, added or (given None) removed."""
    with zipfile.ZipFile(io.BytesIO(dump(MODEL))) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()} | changes
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in entries.items():
            if content is not None:
                archive.writestr(name, content)
    return buffer.getvalue()


def manifest(**changes):
    with zipfile.ZipFile(io.BytesIO(dump(MODEL))) as archive:
        return {"model.json": json.dumps(json.loads(archive.read("model.json")) | changes)}


def saved(array):
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=True)
    return {"arrays/items.npy": buffer.getvalue()}


def claiming(shape):
    buffer = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(buffer, header)
    return {"arrays/items.npy": buffer.getvalue() + bytes(16)}


def test_a_model_comes_back_as_it_was_written():
    loaded = load(dump(MODEL))

    assert replace(loaded, arrays={}) == replace(MODEL, arrays={})
    assert list(loaded.evidence) == list(MODEL.evidence)
    np.testing.assert_equal(loaded.arrays, MODEL.arrays)


@settings(max_examples=60)
@given(
    arrays.arrays(
        st.sampled_from(["?", "u1", "<i8", ">i4", "<f4", ">f8", "U3"]).map(np.dtype),
        arrays.array_shapes(min_dims=0, min_side=0),
    )
)
def test_any_plain_array_comes_back(array):
    loaded = load(dump(replace(MODEL, arrays={"a": array.T}))).arrays["a"]

    assert loaded.shape == array.T.shape
    assert loaded.dtype == array.dtype.newbyteorder("=")
    np.testing.assert_array_equal(loaded, array.T)


def test_the_bytes_depend_on_neither_clock_nor_memory_layout(monkeypatch):
    first = dump(MODEL)
    monkeypatch.setattr(time, "time", lambda: 2e9)
    relaid = {name: np.asfortranarray(array) for name, array in reversed(MODEL.arrays.items())}

    assert dump(replace(MODEL, arrays=relaid)) == first
    assert dump(load(first)) == first


def test_a_file_packed_by_other_tools_is_read():
    columns_first = np.asfortranarray(MODEL.arrays["items"])

    np.testing.assert_equal(load(repacked(saved(columns_first))).arrays, MODEL.arrays)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model.json": None}, "not a Lexiscope model"),
        ({"model.json": "[]"}, "not a Lexiscope model"),
        ({"model.json": "{"}, "not valid JSON"),
        ({"model.json": "[" * 100_000}, "not valid JSON"),
        (manifest(format="other"), "not a Lexiscope model"),
        (manifest(version=2) | {"new.bin": "x"}, "version 2.*Upgrade"),
        (manifest(version=True), "format version"),
        (manifest(method=3), "name its method"),
        (manifest(header=[]), "header"),
        (manifest(evidence={"r": [float("nan")]}), "not finite in evidence.r"),
        ({"model.json": manifest()["model.json"].replace("0.5", "1e999")}, "not finite"),
        (manifest(evidence={"a\x00": 1}), "unreadable text"),
        (manifest(evidence={"a": json.loads("[" * 40 + "]" * 40)}), "nested too deeply"),
        ({"arrays/items.npy": None}, "arrays that it lists"),
        ({"notes.txt": "x"}, "unexpected entry"),
        ({"arrays/../a.npy": "x"}, "unexpected entry"),
        (saved(np.array([{}], dtype=object)), "other than numbers or text"),
        (saved(np.zeros(2, dtype=[("a", "f8")])), "other than numbers or text"),
        ({"arrays/items.npy": pickle.dumps([1.0])}, "'items' is damaged"),
        (claiming((10**12,)), "'items' is damaged"),
        (claiming((1,)), "'items' is damaged"),
        (claiming((-1, -2)), "'items' is damaged"),
    ],
)
def test_a_faulty_file_is_refused_in_plain_words(changes, message):
    with pytest.raises(ModelFileError, match=message):
        load(repacked(changes))


@pytest.mark.parametrize("data", [b"", b"person,age\n", pickle.dumps(MODEL.header)])
def test_another_kind_of_file_is_refused(data):
    with pytest.raises(ModelFileError, match="not a Lexiscope model"):
        load(data)


def test_compression_whose_output_cannot_be_bounded_is_refused():
    with pytest.raises(ModelFileError, match="compressed"):
        load(repacked({}, zipfile.ZIP_BZIP2))


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_UNPACKED_BYTES", 400), ("MAX_JSON_BYTES", 100), ("MAX_ARRAYS", 1)]
)
def test_limits_hold_for_reading_and_for_writing(monkeypatch, limit, value):
    data = repacked({})
    monkeypatch.setattr(model_file, limit, value)

    with pytest.raises(ModelFileError, match=r"too large|more than"):
        load(data)
    with pytest.raises(ModelFileError, match=r"too large|more than"):
        dump(MODEL)


def test_a_huge_file_is_refused_by_its_size(tmp_path):
    with (tmp_path / "huge").open("wb") as stream:
        stream.truncate(model_file.MAX_UNPACKED_BYTES + 1)

    with pytest.raises(ModelFileError, match="limit of 128 MB"):
        model_file.load_path(tmp_path / "huge")


def test_a_file_cut_short_anywhere_is_refused():
    data = dump(MODEL)
    for length in range(2, len(data)):
        with pytest.raises(ModelFileError, match="damaged or incomplete"):
            load(data[:length])


def test_a_changed_byte_never_changes_a_value_unnoticed():
    data = dump(MODEL)
    for position in range(len(data)):
        changed = bytearray(data)
        changed[position] ^= 0xFF
        with contextlib.suppress(ModelFileError):
            assert dump(load(bytes(changed))) == data


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"evidence": {"r": float("nan")}}, "not finite in evidence.r"),
        ({"header": {"rank": np.int64(2)}}, "int64 in header.rank"),
        ({"header": {1: "a"}}, "key that is not text"),
        ({"arrays": {"a": np.array([None])}}, "other than numbers or text"),
        ({"arrays": {"../a": np.zeros(1)}}, "unexpected entry"),
    ],
)
def test_what_could_not_be_read_back_is_not_written(changes, message):
    with pytest.raises(ModelFileError, match=message):
        dump(replace(MODEL, **changes))
