"""Counting by cases: who states which key point in which document."""

import numpy as np
import pandas as pd

from kpa_lib.analysis.citations import citations

CASE = ["key_point_id", "document", "speaker"]


def nearest_as_pairs(nearest: pd.DataFrame) -> pd.DataFrame:
    """The pairs of premises that state their nearest key point, and no other."""
    states = nearest["key_point_id"].notna() & (nearest.get("relation", "states") != "supports")
    return nearest[["key_point_id", "score"]][states].reset_index(names="row")


def statements(premises: pd.DataFrame, pairs: pd.DataFrame, threshold: float | None) -> pd.DataFrame:
    """The pairs that reach the threshold, once each, with their premise's `document` and `speaker`.

    `row` is the premise's row. A separate opinion is its judge's, whatever the `speaker` column says.
    """
    pairs = pairs if threshold is None else pairs[pairs["score"] >= threshold]
    pairs = pairs.sort_values("score", ascending=False).drop_duplicates(["row", "key_point_id"])
    about = pd.DataFrame({"document": _text_if_absent(premises, "document"), "speaker": speakers(premises)})
    return pairs.join(about, on="row").sort_values("row", kind="stable", ignore_index=True)


def speakers(premises: pd.DataFrame) -> pd.Series:
    """Each premise's speaker, if known."""
    given, opinion = (_text_if_absent(premises, column) for column in ("speaker", "opinion"))
    in_opinion = given.isin(["court"]) & opinion.notna() & ~opinion.isin([""])
    return given.astype("str").mask(in_opinion, "judge") if in_opinion.any() else given


def best_statements(stated: pd.DataFrame, premises: pd.DataFrame, ids: pd.Series) -> pd.DataFrame:
    """`Analysis.cases`, in the order of the key points' `ids`. Of equal scores, the earliest premise wins."""
    rows = premises.iloc[stated["row"]].set_axis(stated.index)
    order = pd.DataFrame({"point": pd.Index(ids).get_indexer(stated["key_point_id"])})
    order["case"] = stated.groupby(CASE[1:], dropna=False, observed=True).ngroup().to_numpy()
    order["score"] = -stated["score"].to_numpy()
    order["position"] = pd.to_numeric(_text_if_absent(rows, "position"), errors="coerce").to_numpy(float)
    order["text"], order["id"] = rows["text"].to_numpy(), rows["premise_id"].astype(str).to_numpy()
    best = order.sort_values(list(order)).drop_duplicates(["point", "case"]).index
    cases = stated.iloc[best][CASE].assign(premise_id=rows["premise_id"], score=stated["score"])
    return cases.assign(citation=pd.array(citations(rows.iloc[best]), "str")).reset_index(drop=True)


def documents_by_speaker(stated: pd.DataFrame) -> pd.DataFrame:
    """`key_point_id`, `speaker` and that speaker's own number of `documents`, the largest first."""
    own = stated.groupby(["key_point_id", "speaker"], observed=True)["document"]
    counted = own.agg(documents="nunique", premises="size").reset_index()
    return counted.sort_values(["documents", "premises"], ascending=False, kind="stable")


def with_documents(pool: pd.DataFrame, stated: pd.DataFrame) -> pd.DataFrame:
    """`pool` with its `documents`. A speaker stays beside that number only if it is the speaker's own."""
    ids = pool["key_point_id"]
    pool = pool.assign(documents=_by_id(stated.groupby("key_point_id")["document"].nunique(), ids).fillna(0))
    own = documents_by_speaker(stated).astype({"speaker": "str"})
    if "speaker" in pool and len(own):
        known = pool.set_index("key_point_id").reindex(own["key_point_id"]).set_axis(own.index)
        own = own.assign(other=own["speaker"] != known["speaker"])[own["documents"] == known["documents"]]
        in_all = own.sort_values("other", kind="stable").groupby("key_point_id")["speaker"].first()
        is_pooled = pool.reindex(columns=["brief_order"])["brief_order"].isna() & (pool["documents"] > 0)
        pool["speaker"] = pool["speaker"].astype("str").mask(is_pooled, _by_id(in_all, ids))
    return pool.astype({"documents": int})


def _by_id(values: pd.Series, ids: pd.Series) -> pd.Series:
    return values.reindex(ids).set_axis(ids.index)


def _text_if_absent(table: pd.DataFrame, column: str) -> pd.Series:
    return table[column] if column in table else pd.Series(np.nan, table.index, "str")
