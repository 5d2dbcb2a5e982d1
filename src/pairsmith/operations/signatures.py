"""The operations behind each function of BLS signatures."""

ETHEREUM_TAG = "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_"
KEY_GROUPS = ("g1", "g2")
VERIFIERS = {"g1": "bls-verify", "g2": "bls-verify-g1"}
"""By the group of the keys."""

SECRET_FUNCTIONS = {
    "bls_public_key": "{keys}-msm",
    "bls_sign": "{signatures}-hash {signatures}-msm",
    "bls_prove_possession": "{keys}-msm {signatures}-hash {signatures}-msm",
}
FUNCTIONS = {
    "bls_verify": "{verify}",
    "bls_verify_possession": "{verify}",
    "bls_validate_key": "{keys}-decompress",
    "bls_validate_signature": "{signatures}-decompress",
    "bls_decompress_keys": "{keys}-decompress",
    "bls_aggregate": "{signatures}-decompress {signatures}-sum",
    "bls_aggregate_keys": "{keys}-decompress {keys}-sum",
    "bls_fast_aggregate_verify": "{keys}-decompress {keys}-sum {verify}",
    "bls_fast_aggregate_verify_decompressed": "{keys}-sum {verify}",
    "bls_verify_committee": "{keys}-decompress {keys}-sum {verify}",
    "bls_verify_committee_decompressed": "{keys}-sum {verify}",
    "bls_aggregate_verify": "{keys}-decompress {signatures}-decompress {signatures}-hash",
    **SECRET_FUNCTIONS,
}


def signature_group(key_group: str) -> str:
    return KEY_GROUPS[key_group == KEY_GROUPS[0]]


def needs(function: str, key_group: str) -> list[str]:
    names = {"keys": key_group, "signatures": signature_group(key_group), "verify": VERIFIERS[key_group]}
    return FUNCTIONS[function].format(**names).split()
