"""The same images in every format, saved as people save them."""

import bz2
import gzip
import io
import pickle
import struct
import zipfile

import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pyarrow import parquet
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file

import core
from core.datasets import limits, saved
from core.datasets.inference.options import AmbiguityError, Options
from core.datasets.reading import interpret, open_files

_train = core.load_dataset("mnist").train
_rows = np.random.default_rng(0).permutation(
    np.concatenate([np.flatnonzero(_train.y == digit)[:8] for digit in range(10)])
)
X, Y = np.rint(255 * _train.X[_rows]).astype(np.uint8), _train.y[_rows]
IMAGES = X.reshape(-1, 28, 28)
BY_COLUMN = IMAGES.swapaxes(1, 2).reshape(80, -1)
TABLE = pd.concat([pd.Series(Y, name="label"), pd.DataFrame(X).add_prefix("pixel")], axis=1)
CSV = TABLE.to_csv(index=False)
BARE = TABLE.to_csv(index=False, header=False)
del _train


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def zipped(files):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)

    return written(write)


def hdf5(arrays, matlab=False):
    def write(file):
        with h5py.File(file, "w", userblock_size=512 * matlab) as store:
            store.update(arrays)

    content = written(write)
    return b"MATLAB 7.3 MAT-file".ljust(512) + content[512:] if matlab else content


def idx(values):
    return (
        struct.pack(f">4B{values.ndim}i", 0, 0, 8, values.ndim, *values.shape)
        + values.astype(np.uint8).tobytes()
    )


def png(pixels):
    return written(lambda file: Image.fromarray(pixels).save(file, "PNG"))


def npy(values):
    return written(lambda file: np.save(file, values))


def npz(**arrays):
    return written(lambda file: np.savez(file, **arrays))


def mat(**arrays):
    return written(lambda file: savemat(file, arrays, do_compression=True))


def text(values, form="%d", **options):
    return written(lambda file: np.savetxt(file, values, form, **options))


def read(files, **options):
    files = files if isinstance(files, dict) else {"file": files}
    pairs = [
        (name, content.encode() if isinstance(content, str) else content)
        for name, content in files.items()
    ]
    return interpret(open_files(pairs), Options(**options)).data


def contents(data):
    ink, labels = data.ink(np.vstack([data.train.X, data.test.X])), np.r_[data.train.y, data.test.y]
    return sorted(
        zip(labels.tolist(), map(bytes, np.rint(255 * ink).astype(np.uint8)), strict=True)
    )


EXPECTED = sorted(zip(Y.tolist(), map(bytes, X), strict=True))
SORTED = IMAGES[np.argsort(Y, kind="stable")]
FORMATS = {
    "kaggle": lambda: CSV,
    "gzip": lambda: gzip.compress(CSV.encode()),
    "bzip2": lambda: bz2.compress(BARE.encode()),
    "zipped csv": lambda: zipped(
        {"train.csv": CSV, "sample_submission.csv": "ImageId,Label\n1,0\n"}
    ),
    "label last": lambda: text(np.c_[X, Y], delimiter=","),
    "one-hot": lambda: text(np.c_[X, np.eye(10)[Y]]),
    "from -1 to 1": lambda: text(np.c_[Y, X / 127.5 - 1], "%9.5f"),
    "dark on light": lambda: text(np.c_[Y, 255 - X], delimiter="\t"),
    "labels in a second file": lambda: {"x.csv": text(X, delimiter=","), "y.csv": text(Y)},
    "idx": lambda: {"labels.gz": gzip.compress(idx(Y)), "images": idx(IMAGES)},
    "npz": lambda: npz(images=IMAGES, labels=Y),
    "npz with channels and one-hot": lambda: npz(X=IMAGES[..., None] / 255, Y=np.eye(10)[Y]),
    "npy pair": lambda: {"a.npy": npy(X), "b.npy": npy(Y.astype(float))},
    "npy table": lambda: npy(np.c_[Y, X]),
    "matlab, by column, 10 for 0": lambda: mat(X=BY_COLUMN / 255, y=np.where(Y, Y, 10)[:, None]),
    "matlab, images last": lambda: mat(set={"images": np.moveaxis(IMAGES, 0, -1), "labels": Y}),
    "matlab, a matrix a digit": lambda: mat(
        **{f"train{digit}": X[digit == Y] for digit in range(10)}
    ),
    "matlab 7.3": lambda: hdf5({"X": BY_COLUMN.T, "y": Y[None] + 1.0}, matlab=True),
    "hdf5": lambda: hdf5(
        {"train/data": X[:60], "train/target": Y[:60], "test/data": X[60:], "test/target": Y[60:]}
    ),
    "libsvm, labels plus 1": lambda: written(
        lambda file: dump_svmlight_file(X.astype(float), Y + 1, file, zero_based=False)
    ),
    "parquet": lambda: TABLE.to_parquet(),
    "parquet of lists": lambda: written(
        lambda file: parquet.write_table(pa.table({"image": X.tolist(), "label": Y}), file)
    ),
    "parquet of pictures": lambda: written(
        lambda file: parquet.write_table(
            pa.table({"image": [{"bytes": png(one), "path": "p"} for one in IMAGES], "label": Y}),
            file,
        )
    ),
    "excel under a title": lambda: written(
        lambda file: TABLE.to_excel(file, startrow=2, startcol=1)
    ),
    "class folders": lambda: zipped(
        {
            "__MACOSX/._a.png": b"",
            **{
                f"set/{label}/{at}.png": png(one)
                for at, (label, one) in enumerate(zip(Y, IMAGES, strict=True))
            },
        }
    ),
    "sprite sheet": lambda: png(SORTED.reshape(10, 8, 28, 28).swapaxes(1, 2).reshape(280, 224)),
    "sprite sheet by columns": lambda: png(
        255 - SORTED.reshape(10, 8, 28, 28).transpose(1, 2, 0, 3).reshape(224, 280)
    ),
}
SAVINGS = {
    "no header": BARE,
    "semicolons and decimal commas": TABLE.astype(float).to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": TABLE.astype(float).to_csv(index=False, decimal=","),
    "byte-order mark": "\ufeff" + CSV,
    "utf-16": TABLE.to_csv(index=False, sep="\t").encode("utf-16"),
    "windows-1252": ("Données\n" + CSV).encode("cp1252"),
    "crlf": BARE.replace("\n", "\r\n"),
    "title": "Digits, for week 3\n\n" + CSV,
    "padded title": "My digits" + "," * 784 + "\n" + BARE,
    "footer": CSV + "\nExported on Monday\n",
    "empty rows": "\n" + CSV.replace("\n", "\n" + "," * 784 + "\n\n"),
    "index": TABLE.to_csv(),
    "index without header": TABLE.to_csv(header=False),
    "shuffled ids": TABLE.set_axis(np.arange(80)[::-1] * 7).to_csv(index_label="ID"),
    "columns in alphabetical order": TABLE.sort_index(axis=1).to_csv(index=False),
    "a column of remarks": TABLE.assign(remark="fine").to_csv(index=False),
    "upper case": CSV.upper(),
    "numbered columns": pd.DataFrame(TABLE.to_numpy()).to_csv(index=False),
    "all quoted": TABLE.to_csv(index=False, quoting=1),
    "trailing separators": CSV.replace("\n", ",\n"),
    "spaces after commas": CSV.replace(",", ", "),
    "label in the middle": TABLE[[*TABLE.columns[1:99], "label", *TABLE.columns[99:]]].to_csv(
        index=False
    ),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_upright_images(name):
    data = read(FORMATS[name]())
    assert (data.image_shape, data.train.X.dtype) == ((28, 28), np.float32)
    assert contents(data) == EXPECTED


@pytest.mark.parametrize("name", SAVINGS)
def test_a_table_saved_another_way_is_the_same_data_set(name):
    assert saved.to_bytes(read(SAVINGS[name])) == saved.to_bytes(read(CSV))


def test_a_split_is_seeded_and_stratified_unless_the_files_give_one(tmp_path):
    (tmp_path / "all.csv").write_text(CSV)
    first, other = (core.read_dataset(tmp_path / "all.csv", seed=seed) for seed in (0, 1))
    assert set(np.bincount(first.test.y)) <= {1, 2}
    assert len(first.test) == 16
    assert not np.array_equal(first.test.X, other.test.X)
    head, tail = (part.to_csv(index=False) for part in (TABLE[:50], TABLE[50:]))
    for files in ({"test.csv": tail, "train.csv": head}, {"a.csv": head, "b.csv": tail}):
        assert np.array_equal(read(files).test.y, Y[50:])


@pytest.mark.parametrize("header", [True, False])
def test_any_class_names_and_oblong_images(header):
    names = np.array(["=1+1", "<b>x</b>", "**x**", "NA", "é, ü", "a", "A", "7", "x y", "None"])[Y]
    table = pd.DataFrame(IMAGES[:, :, 5:23].reshape(80, -1)).add_prefix("p").assign(Class=names)
    data = read(table.to_csv(index=False, header=header))
    assert data.image_shape == (28, 18)
    assert set(data.classes) == set(names)
    assert saved.from_bytes("again", saved.to_bytes(data)).train.y.tolist() == data.train.y.tolist()


def test_one_word_in_two_cases_is_one_class():
    names = np.array(["Cat", "dog"])[Y % 2]
    names[:2] = np.strings.upper(names[:2])
    assert read(TABLE.assign(label=names).to_csv(index=False)).classes.tolist() == ["Cat", "dog"]


def test_an_unlabelled_file_keeps_its_order():
    bare = TABLE.drop(columns="label").to_csv(index=False)
    alone, beside = read(bare), read({"train.csv": CSV, "test.csv": bare})
    assert len(alone.train) == 0
    assert np.array_equal(np.rint(255 * alone.test.X), X)
    assert np.array_equal(beside.unlabelled, alone.test.X)
    assert contents(beside) == EXPECTED


def test_labels_from_1_to_10_are_asked_about_when_the_images_cannot_tell():
    files = npz(x=np.random.default_rng(0).random((80, 16, 16)), y=Y + 1)
    with pytest.raises(AmbiguityError, match="Set label_map to 'as is' or '10 is 0' or 'minus 1'"):
        read(files)
    assert read(files, label_map="minus 1").classes.tolist() == list(range(10))


def test_options_overrule_what_is_inferred():
    data = read(CSV, transposed=True, inverted=True, value_range=(0, 510), image_shape=(14, 56))
    assert data.image_shape == (56, 14)
    assert (data.train.X.min(), data.train.X.max()) == (0.5, 1)


def spoiled(line, change):
    lines = CSV.splitlines()
    lines[line - 1] = change(lines[line - 1])
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (lambda: spoiled(9, lambda line: line + ",0"), "Line 9 has 786 fields"),
        (lambda: spoiled(2, lambda line: line[:99]), "Line 2 has 50 fields"),
        (lambda: CSV[:-300], "Line 81 has"),
        (
            lambda: spoiled(30, lambda line: line[:4] + "O" + line[5:]),
            r"Line 30, field 3 \(pixel1\) holds 'O'",
        ),
        (lambda: spoiled(31, lambda line: line[:4] + line[5:]), "Line 31, field 3 .* is empty"),
        (lambda: spoiled(5, lambda line: line[1:]), "Line 5, field 1 .* where a label belongs"),
        (lambda: spoiled(5, lambda line: "?" + line[1:]), "Line 5, field 1"),
        (lambda: "1 1:0.5 2:1\n2 1:0.5 x\n", "Line 2 is not a label"),
        (lambda: TABLE.iloc[:, :-1].to_csv(index=False), "missing or extra column"),
        (lambda: "", "empty"),
        (lambda: "Dear all,\nplease find the digits attached.", "no rows of numbers|no images"),
        (lambda: idx(IMAGES)[:-5], "header promises"),
        (lambda: idx(Y), "labels but no images"),
        (lambda: {"images": idx(IMAGES), "labels": idx(Y[:70])}, "80 images, but labels has 70"),
        (lambda: pickle.dumps([X, Y]), "pickle"),
        (lambda: npz(x=X, y=np.array([{}] * 80)), "pickled objects"),
        (lambda: npz(x=np.where(X == 255, np.nan, X), y=Y), "pixel that is no number"),
        (lambda: npz(x=X, y=0 * Y), "1 classes"),
        (
            lambda: npz(x_train=X[Y < 9], y_train=Y[Y < 9], x_test=X, y_test=Y),
            "class '9', which no training",
        ),
        (lambda: gzip.compress(CSV.encode())[:-99], "damaged"),
        (lambda: mat(X=X, y=Y)[:500], "damaged"),
        (lambda: npz(x=np.zeros((4, 65, 65)), y=Y[:4]), "4,225 pixels"),
        (lambda: struct.pack(">4B3i", 0, 0, 8, 3, 2**30, 28, 28), "limit is 100,000,000"),
        (lambda: "1 1:1 2000000000:1\n", "limit"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(files, message):
    with pytest.raises(core.InputError, match=message):
        read(files())


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        lambda data: zipped({"a.csv": data}),
        lambda data: mat(X=np.frombuffer(data, "u1")),
        lambda data: hdf5({"X": np.frombuffer(data, "u1")}),
    ],
)
def test_what_unpacks_past_the_limit_is_refused(pack, monkeypatch):
    monkeypatch.setattr(limits, "MOST_UNPACKED_BYTES", 10**6)
    with pytest.raises(core.InputError, match="unpacks to more than"):
        read(pack(bytes(2 * 10**6)))


def test_a_far_off_excel_cell_is_refused_before_room_is_made():
    with pytest.raises(core.InputError, match="limit"):
        read(
            written(
                lambda file: pd.DataFrame([[1]]).to_excel(file, startrow=10**6, startcol=16_000)
            )
        )


def test_hdf5_cannot_reach_into_other_files(tmp_path):
    (tmp_path / "secret").write_bytes(X.tobytes())
    (tmp_path / "other.h5").write_bytes(hdf5({"x": X}))
    with h5py.File(tmp_path / "sly.h5", "w") as file:
        file.create_dataset("x", X.shape, "u1", external=[(str(tmp_path / "secret"), 0, X.size)])
        file.update(y=Y, linked=h5py.ExternalLink(str(tmp_path / "other.h5"), "x"))
    with pytest.raises(core.InputError, match="no images"):
        core.read_dataset(tmp_path / "sly.h5")


SEEDS = [
    text(
        np.c_[Y, IMAGES[:, ::4, ::4].reshape(80, -1)][:24],
        delimiter=";",
        header="label" + ";p" * 49,
    ),
    written(
        lambda file: dump_svmlight_file(IMAGES[:24, ::4, ::4].reshape(24, -1) / 1, Y[:24], file)
    ),
    idx(IMAGES[:24, ::4, ::4]),
    npy(np.c_[Y, IMAGES[:, ::4, ::4].reshape(80, -1)][:24].astype("u1")),
    npz(x=IMAGES[:24, ::4, ::4], y=Y[:24]),
    TABLE.iloc[:24, :50].to_parquet(),
    png(IMAGES[:10].reshape(280, 28)),
    saved.to_bytes(read(npz(x=IMAGES[:30, ::4, ::4], y=Y[:30]))),
]
EDITS = st.tuples(
    st.floats(0, 1),
    st.integers(0, 12),
    st.binary(max_size=4)
    | st.sampled_from([b'"', b"\n", b";", b"nan", b"1e99", b"-", b":", b"\0"]),
)


@settings(max_examples=600)
@given(st.sampled_from(SEEDS), st.lists(EDITS, min_size=1, max_size=4), st.booleans())
def test_fuzzed_files_are_read_or_refused(content, edits, same_length):
    for place, removed, inserted in edits:
        at = int(place**2 * len(content))  # More often near the header.
        content = (
            content[:at] + inserted + content[at + (len(inserted) if same_length else removed) :]
        )
    try:
        data = read(content)
    except core.InputError as error:
        assert str(error).endswith(".")
    else:
        assert np.isfinite(data.test.X).all()
        assert data.test.X.shape == (len(data.test.y), np.prod(data.image_shape))
