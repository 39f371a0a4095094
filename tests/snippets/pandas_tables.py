# ruff: noqa: E501
import copy
import io
import os
import runpy
from collections import defaultdict

import numpy as np
import pandas as pd

_snippets = runpy.run_path("snippets/_tables.py")["snippets"]

_TABLE = """id,file,label,score,kind,ok
3,a_1.jpg,1,0.5,cat,True
1,b_2.png,0,,dog,False
4,c_3.jpg,1,2.25,,True
5,d_4.JPG,2,1.0,cat,True
9,e_5.jpg,0,3.5,dog,False
2,f_6.jpg,1,0.75,cat,True
"""


def _read(text, **options):
    return pd.read_csv(io.StringIO(text), **options)


def _names():
    names = pd.DataFrame({"label": [1, 0, 7], "name": ["one", "zero", "seven"], "score": [1, 2, 3]})
    modules = {"pd": pd, "np": np, "io": io, "os": os, "copy": copy, "defaultdict": defaultdict}
    return {**modules, "df": _read(_TABLE), "names": names, "read": _read}


_READING = r"""
df
read("")
read("a,b\n")
read("\ufeffa,b\r\n1,x\r\n\r\n2,y\r\n")
read("a,b\n1,x\n,\n")
read("a;b\n1;2,5\n")
read("a;b\n1;2,5\n", sep=";", decimal=",")
read("a\tb\n1\t2\n", sep="\t")
read("a.jpg  1\n b.jpg\t2\n", sep=r"\s+", header=None)
read("a.jpg 1\nb.jpg 2\n", sep=" ", names=["f", "l"])
read("a::b\n1::2\n", sep="::", engine="python")
read("a;b\n1;2\n", sep=None, engine="python")
read("a,b\n1,2\n1,2,3\n")
read("a,b\n1,2\n\n1,2,3\n")
read("a,b\n1,2\n1,2,3\n", on_bad_lines="skip")
read("a,b\nx,1,2\ny,3,4\n")
read("a,b\n1,2,\n3,4,\n", index_col=False)
read("a,b,c\n1\n1,2\n")
read('a,b\n1,"2\n1,2,3')
read('a,b\n1,"x, ""y""\nz"')
read("Title\na,b\n1,2\n")
read("Title\n\na,b\n1,2\n", skiprows=2)
read("Title\na,b\n1,2\n", header=1)
read("a,b\n1,2\n", header=0, names=["x", "y"])
read(",a,a\n0,1,2\n")
read(",a\n5,1\n", index_col=0)
read("a,b\nx,1\n", index_col="a")
read("a,b\n1,2", index_col="z")
read("a,b,c\n1,2,3", usecols=["c", "a"])
read("a,b,c\n1,2,3", usecols=[1])
read("a,b\n1,2", usecols=["z"])
read("a,b\n007,1\n010,2\n")
read("a,b\n007,1\n,2\n", dtype=str)
read("a,b\n007,1\n010,2\n", dtype={"a": str, "b": "float32"})
read("a,b\n1,\n", dtype={"b": int})
read("a,b\n1,x\n", dtype={"b": int})
read("a,b\nNA,None\nx,null\n")
read("a,b\nNA,\nx,1\n", keep_default_na=False)
read("a,b\n?,1\n2,1\n", na_values=["?"])
read("a,b\nTrue,1e3\n,inf\n")
read("a, b\n1, x\n")
read("a, b\n1, x\n", skipinitialspace=True)
read("a\n1\n2\n3\n", nrows=2)
read("#note\na\n1#one\n", comment="#")
read('a\n"[1, 2]"\n', converters={"a": eval})
pd.read_csv(io.BytesIO(b"a,b\n1,caf\xe9\n"), encoding="cp1252")
pd.read_csv(io.BytesIO("a,b\n1,2\n".encode("utf-16")))
pd.read_json(io.StringIO('{"a":"001","b":null,"c":1.0}\n{"a":"2","b":"x","c":2.0}'), lines=True)
pd.read_json(io.StringIO('[{"f":"a","t":[1,2]},{"f":"b"}]'))
pd.read_json(io.StringIO('{"a":1}\n{"a":2}'))
df.to_csv()
read(df.to_csv(index=False))
"""

_BUILDING = """
pd.DataFrame()
pd.DataFrame({"a": [1, None], "b": ["x", None], "c": 1, "d": np.arange(2)})
pd.DataFrame({"a": [1], "b": [1, 2]})
pd.DataFrame({"a": 1})
pd.DataFrame([[1, "x"], [2, "y"]], columns=["a", "b"])
pd.DataFrame([[1, 2]], columns=["a"])
pd.DataFrame([{"a": 1}, {"b": "x"}])
pd.DataFrame(zip("ab", [1, 2]), columns=["f", "l"])
pd.DataFrame(["a", "b"], columns=["f"])
pd.DataFrame(np.array([[1.5, 2], [3, 4]]))
pd.DataFrame({"f": df.file, "n": df.label * 2})
pd.DataFrame.from_dict({"a": [1, 2]}, orient="index", columns=["x", "y"])
pd.DataFrame([row for _, row in df.iterrows() if row.label == 0])
t = pd.DataFrame(); t["a"] = [1, 2]; t["b"] = "x"; t
t = pd.DataFrame(columns=["f", "l"]); t.loc[0] = ["a", 1]; t.loc[len(t)] = ["b", 2]; t.values
pd.Series({"a": 1, "b": 2})
pd.Series(["a", "b"], name="f")
pd.Series(0, index=["a", "b"])
"""

_INDEXING = """
len(df), df.shape, df.empty, list(df), "id" in df, df.columns, df.index
df.iloc[1]["file"], df.iloc[1].label, df.iloc[-1]["score"], df.iloc[0]["ok"], df.iloc[2].kind
df.iloc[0, 2], df.iat[1, 1], df.at[2, "score"], df.loc[3, "file"], df.file[4], df["label"].iloc[0]
df.iloc[np.int64(1), 1], df.loc[np.int64(1)].file
df[["id", "score"]].iloc[0]
df.iloc[0, 2:4].values.astype("float32")
df.iloc[1:3]
df.iloc[np.array([4, 0]), :2]
df.iloc[:, 1]
df.loc[1:3, "file":"score"]
df.loc[[4, 0], ["file"]]
df.loc[df.label == 1, "file"]
df.loc[df.ok].loc[1:4]
df[1:3]
df[df.label == 1].loc[1]
df[df.label == 1]["file"][1]
df[(df.label == 1) & ~df.kind.isna() | (df.id > 8)]
df[df.label.values == 0]
df[df.label > 9][df.label > 9].shape
df[[True]]
df["z"]
df[["z", "id"]]
df[["z", "y"]]
df[[0, 1]]
df.loc[7]
df.loc[0, "z"]
df.loc[[0, 7]]
df.loc[[8, 7]]
df.iloc[7]
df.iloc[7, 0]
df.iloc[0, 9]
df.iloc[[0, 7]]
df.iloc[0, "id"]
df.iloc["id"]
df.id.iloc[7]
df.z
df.iloc[0].z
df.index[9]
df.columns[1:], df.columns[0], df.index[df.label == 1], df.columns.get_loc("file")
df.set_index("file").loc["c_3.jpg", "label"]
df.set_index("label").loc[1]
df.set_index("z")
df.label.values, df.file.values[1], df.score.to_numpy(), df[["id", "label"]].values
df.values[0, :3]
np.array(df.label), np.unique(df.label), np.where(df.ok)[0]
os.path.join("data", df.iloc[0, 0])
f"{df.id[0]:04d}-{df.score[0]}", str(df.id[0]) + ".jpg", {1: "one"}[df.label[0]], "abc"[df.label[0]]
[(at, row["id"], row.file) for at, row in df.head(2).iterrows()]
[(row.Index, row.file, row[1]) for row in df.tail(2).itertuples()]
file, label = df[["file", "label"]].iloc[0]; file, label
df.head(2).to_dict("records"), df.head(1).to_dict(), df.head(1).to_dict("list"), df.iloc[0].to_dict()
dict(zip(df.file, df.label))
bool(df.id)
df.id.item()
df[df.id == 4].file.item()
"""

_WRITING = """
df["path"] = "data/" + df["file"]; df
df["fold"] = -1; df.loc[np.array([0, 2]), "fold"] = 1; df.fold
df.loc[[0, 2], "fold"] = 1; df.fold
df.loc[df.label == 0, "note"] = "x"; df.note
df.loc[:, "n"] = 2; df.n
df.loc[1, "score"] = 9; df.at[0, "kind"] = "cow"; df.iloc[2, 0] = 0; df
df.label = df.label + 1; df.label
df["a"] = df[df.ok].id; df.a
df["a"] = [1, 2]; df
df[["s", "n"]] = df.file.str.split("_", expand=True); df
df.columns = ["a"]; df
df.columns = df.columns.str.upper(); df.columns
t = df.copy(); s = df.id; t.loc[0, "id"] = 0; df.loc[1, "id"] = 0; t.id, s, df.id
t = copy.deepcopy(df); del t["id"]; t.insert(1, "n", 0); t.pop("ok"), t.columns, df.columns
df.drop(columns=["id"], inplace=True); df.dropna(inplace=True); df.reset_index(drop=True, inplace=True); df
df.assign(n=lambda t: t.id * 2, m=1)
df.rename(columns={"file": "image"}).columns, df.rename(columns=str.title).columns
df.drop("id", axis=1).drop([0, 1])
df.drop(df[df.ok].index)
df.drop("z", axis=1)
df.dropna(subset=["kind"]).reset_index()
df.dropna(subset=["z"])
df.fillna({"kind": "", "score": 0})
df.score.fillna(df.score.mean()), df.kind.fillna("none"), df.kind.ffill()
df.kind.replace({"cat": "lion"}), df.label.replace([0, 2], 9)
"""

_COMPUTING = """
df.id + ".jpg"
"a/" + df.id
df.file + 1
df.file + df.id
df.id > "a"
df.id == "3", df.kind != "cat", df.id / 2, df.id // 2, df.id % 2, 1 - df.score, -df.id, df.id**2
df.id.astype(str) + ".jpg", df.label.astype(float), df.ok.astype(int), df.id.astype(np.float32)
df.score.astype(int)
df.kind.astype(int)
df.file.astype(float)
df.astype({"id": str}).id
df.kind.astype("category").cat.codes, df.kind.astype("category").cat.categories
pd.Categorical(df.kind).codes
pd.factorize(df.kind), df.kind.factorize(sort=True)[0]
pd.to_numeric(pd.Series(["1", "x"]), errors="coerce")
pd.to_numeric(df.kind)
pd.isna(df.kind[2]), pd.notnull(df.score[1]), pd.isna(df.score), df.isnull().sum()
df.kind.map({"cat": 0, "dog": 1}), df.label.map("c{}".format), df.label.map(names.set_index("label").name)
df.kind.map(defaultdict(int, cat=2))
df.file.apply(lambda name: name[:-4]), df.id.apply(lambda number: type(number).__name__)
df.apply(lambda row: f"{row.id}/{row['file']}", axis=1)
df[["id", "score"]].apply(lambda row: f"{row.id}", axis=1)
df.apply(lambda row: pd.Series({"a": row.id, "b": 1}), axis=1)
df[["id", "label"]].apply(max), df[["id", "label"]].sum(axis=1), df[["id", "label"]].idxmax(axis=1)
df.label.unique(), df.kind.dropna().unique(), df.kind.nunique(), sorted(df.label.unique())
df.label.value_counts(), df.kind.value_counts(normalize=True), df.label.value_counts().sort_index()
df.kind.value_counts()["cat"], df.kind.value_counts().index, df.kind.value_counts().to_dict()
df.id.sum(), df.score.mean(), df.id.max(), df.file.min(), df.score.std(), df.id.median(), df.ok.all()
df.score.count(), df.id.idxmax(), df.label.mode(), df.id.cumsum(), df.id.clip(2, 4), df.score.round(1)
df.label.isin([0, 2]), df.id.isin(df.label), df.id.between(2, 4), df.id.where(df.ok, 0)
df.sort_values("id"), df.sort_values(["label", "score"], ascending=[True, False]).index
df.sort_values("z")
df.nlargest(2, "id").index, df.drop_duplicates("label").index, df.label.duplicated(keep=False)
df.sample(frac=1, random_state=42).reset_index(drop=True)
df.sample(2, random_state=0).index, df.sample(frac=0.5, random_state=1).index
df.sample(8, replace=True, random_state=3).index
np.random.seed(5); df.sample(3).index
df.sample(7)
k = 1; df.query("label != @k and id > 1").index, df.query("kind == 'cat' & ~(id in [3])").index
df.query("1 < id < 5").index, df.query("`file`.str.endswith('jpg')").index
df.query("z == 1")
df.select_dtypes("number").columns, df.filter(like="l").columns
pd.get_dummies(df.kind), pd.get_dummies(df[["id", "kind"]], dtype=int)
df.assign(t=df.file.str.split("_")).explode("t").t
df.id.str
df.file.str.lower().str.endswith(".jpg"), df.kind.str.contains("a"), df.kind.str.len()
df.file.str.split(".").str[0], df.file.str[:-4], df.file.str.replace(".jpg", ""), df.kind.str.zfill(4)
df.file.str.extract(r"_(\\d)"), df.file.str.replace(r"\\..*", "", regex=True)
pd.Series(["a b", "b"]).str.get_dummies(" ")
"""

_COMBINING = """
pd.concat([df.head(1), df.tail(1)])
pd.concat([df.head(1), names], ignore_index=True)
pd.concat([df.id, names], axis=1)
pd.concat([df.id, df.label])
pd.concat([])
pd.concat([df, df]).loc[0, "file"]
df.merge(names, on="label")
df.merge(names[["label", "name"]], how="left")
pd.merge(df[["id", "label"]], names, on="label", how="outer")
pd.merge(df[["id"]], names, left_on="id", right_on="score", how="right")
df.merge(names, on="z")
df.merge(names, left_on="id", right_on="name")
df[["label"]].join(names.set_index("label"), on="label")
df[["id"]].join(names)
df.groupby("kind").size(), df.groupby("label").id.sum(), df.groupby("label")["file"].count()
df.groupby("label")["file"].apply(list).reset_index()
df.groupby("label", as_index=False).agg({"id": "max", "file": list})
df.groupby("label").agg(n=("id", "count"), first=("file", "first"))
df.groupby("label").id.agg(["min", "max"])
df.groupby(["label", "ok"]).size().reset_index(name="n")
df.groupby("label").first()
df.groupby("label")[["id", "score"]].mean()
[(key, len(group)) for key, group in df.groupby("kind")], len(df.groupby("label"))
df.groupby("label").get_group(1).index, list(df.groupby("label").groups)
df.groupby("label").id.transform("count"), df.groupby("label").cumcount(), df.groupby("label").head(1).index
df.groupby("label").filter(lambda group: len(group) > 1).index
df.groupby("label").sample(1, random_state=0).index
df.groupby("label", group_keys=False).apply(lambda group: group.sample(1, random_state=0))
df.groupby("label").apply(lambda group: group.head(2)).reset_index(drop=True)
df.groupby("label").apply(len)
df.groupby("ok").label.value_counts()
df.groupby("z")
df.groupby("label")["z"]
"""

_IDIOMS = r"""
df["bin"] = pd.cut(df.id, bins=3, labels=False); df.bin
pd.cut(df.score, [0, 1, 3], labels=False), pd.qcut(df.id, 2, labels=False)
df["n"] = np.where(df.label > 0, "some", "none"); df.n
df.loc[df.file.str.contains("jpg"), "label"] += 1; df.label
df["fold"] = np.arange(len(df)) % 2; df[df.fold != 0].reset_index(drop=True).file[0]
df["fold"] = df.index % 3; df.fold
df.loc[df.index[np.array([1, 2])], "fold"] = 0; df.fold
t = df.sample(frac=0.5, random_state=0); df.drop(t.index).index, df[~df.index.isin(t.index)].index
df.iloc[np.random.RandomState(0).permutation(len(df))].id
np.random.seed(0); keep = np.random.rand(len(df)) < 0.6; df[keep].id, df[~keep].id
np.asarray(df.iloc[:, 1])[2], np.array(df.file)[0], list(df.file.values)[1], df.file.values.tolist()
np.bincount(df.label), np.sort(df.label.unique()), np.max(df.label), np.mean(df.id), np.log1p(df.id).tolist()
{kind: at for at, kind in enumerate(df.file.unique())}, {int(n): 1 for n in df.label.unique()}
df.iloc[0, 1:3].tolist(), df.iloc[0][["id", "label"]].values.astype(np.float32), df.loc[0, ["id", "label"]].sum()
df.iloc[0]["id":"label"].to_numpy(), df[["id", "label"]].to_numpy(dtype=np.float32)[1], df.values.tolist()[0]
df[df.columns[2:4]].values[0], df.columns.tolist()[1:], df.columns.values[0], len(df.columns), df.columns.drop("id")
df.id.astype(str).str.zfill(3).apply("{}.jpg".format), df.file.map(lambda name: os.path.join("a", name))
df.file.apply(os.path.splitext).str[0], df.file.apply(os.path.exists), df.file.str.split("_").map(len)
from pathlib import Path; df.file.map(Path).map(lambda path: path.stem)
from pathlib import Path; str((Path("a") / df.file)[0])
df.label.astype("category").cat.codes.values, dict(enumerate(df.kind.astype("category").cat.categories))
(1 / df.label.value_counts())[df.label].values, df.label.map(1 / df.label.value_counts()).values
df.label.value_counts().sort_index().values, df.label.value_counts().idxmax(), df.label.value_counts().min()
df.groupby("label").file.agg(" ".join), df.groupby("label").id.apply(list).to_dict()
df.groupby("label")[["id", "score"]].apply(lambda group: group.values.tolist())[2]
df.groupby("label").id.first().reset_index(), df.groupby("label").id.nunique().max()
df.set_index("file").label.to_dict(), df.set_index("file").to_dict("index")["a_1.jpg"]["id"]
df.loc[df.id == 4, "file"].values[0], df[df.id == 4].iloc[0].file, df.loc[df.id == 4].squeeze().file
df.loc[df.id == 0, "label"].values[0]
df[df.id == 0].iloc[0]
df.loc[np.repeat(df.index, 2)].index, df.loc[df.index.repeat(df.label)].index
df.loc[df.groupby("label").id.idxmax()].file
pd.concat([df] * 2, sort=False).reset_index(drop=True).shape, pd.concat(g for _, g in df.groupby("label")).index
df.merge(names, on="label", how="left", validate="many_to_one").name
df.kind.fillna("").str.split().apply(len), df.kind.astype(str).str.lower(), df.kind.str.strip() == "cat"
df.replace({"label": {1: 5}}).label, df.replace(-1, 0).id, df.fillna(0).score, df.ok.map({True: 1, False: 0})
df[["id", "label"]].gt(0).all(axis=1), (df[["id", "label"]] == 1).any(axis=1), df[["id", "label"]].values.argmax(1)
df[["id", "label"]] = df[["id", "label"]].astype(float) / 2; df.id
x = df[["id", "label"]]; (x - x.mean()) / x.std()
df["area"] = df.id * df.label; df.sort_values("area", ascending=False).head(2).id
[df.at.__setitem__((at, "stem"), row.file[:3]) for at, row in df.iterrows()]; df.stem
pd.cut(df.id, [0, 2, 9], right=False, labels=["few", "many"]), pd.qcut(df.label, 4, False, duplicates="drop")
df.dtypes["id"] == "int64", df.file.dtype == object, df.label.dtype == np.int64, isinstance(df, pd.DataFrame)
import pickle; pickle.loads(pickle.dumps(df)).id, pickle.loads(pickle.dumps(df.id)), copy.copy(df).shape
df.iloc[[0]].file.item(), df.tail(1).index[0], df.index.max(), len(df.index), df.index.tolist()[::2], df[::-1].id
np.array_split(df.index, 2)[1].tolist(), np.stack(df.file.map(lambda name: np.zeros(2)).values).shape
df.sample(2, weights="id", random_state=0).index
df.file.str.split(".", n=1, expand=True)[0], df.file.str.rpartition("_")[2]
df.drop_duplicates(subset=["label"], keep="last").index, df.label.nunique(), df.nunique(), df.count()
pd.DataFrame(dict(a=range(2), b=(1, 2))), pd.DataFrame(data={"p": []}).shape
pd.DataFrame({"a": [1, 2]}, index=["x", "y"]).loc["y", "a"], pd.Series(["a"]).to_frame("f"), pd.Series(range(3)).sum()
"""

SNIPPETS = _snippets(_IDIOMS + _READING + _BUILDING + _INDEXING + _WRITING + _COMPUTING + _COMBINING, _names)
