defaults:
  - _self_
  - data: folder
  - model: small
  - experiment: null
  - optional local: default

seed: 3
root: ${oc.env:SNIPPET_ROOT_THAT_IS_NOT_SET,/data}
