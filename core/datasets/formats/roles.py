"""What names say about their contents."""

import re

LABEL_WORDS = {
    "label",
    "labels",
    "class",
    "classes",
    "digit",
    "target",
    "targets",
    "y",
    "category",
    "letter",
}
INDEX_WORDS = {
    "",
    "id",
    "index",
    "imageid",
    "image_id",
    "row",
    "no",
    "#",
    "unnamed: 0",
    "__index_level_0__",
    "filename",
    "file",
}


def role_of(name: str) -> str | None:
    """ "train", "test" or None. The last word that says either decides, as in train.npz/x_test."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    for word in re.findall(r"t10k|\.t$|[a-z]+", spaced)[::-1]:
        if re.fullmatch(r"[xy]?test(ing|data|set|labels?|[xy])?|t10k|tes|tst|\.t", word):
            return "test"
        if re.fullmatch(r"[xy]?(train(ing|data|set|labels?|[xy])?|val(id(ation)?)?)|tra|trn", word):
            return "train"
    return None


def names_labels(name: str) -> bool:
    return bool(LABEL_WORDS & set(re.findall(r"[a-z]+", name.lower())))
