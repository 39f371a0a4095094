"""The public names of pandas 3.1.2. Written by oracle/record_pandas_names.py."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FRAME_NAMES = _words("""
    T abs add add_prefix add_suffix agg aggregate align all any apply asfreq asof assign astype at
    at_time attrs axes between_time bfill boxplot clip columns combine combine_first compare
    convert_dtypes copy corr corrwith count cov cummax cummin cumprod cumsum describe diff div
    divide dot drop drop_duplicates droplevel dropna dtypes duplicated empty eq equals eval ewm
    expanding explode ffill fillna filter first_valid_index flags floordiv from_arrow from_dict
    from_records ge get groupby gt head hist iat idxmax idxmin iloc index infer_objects info insert
    interpolate isetitem isin isna isnull items iterrows itertuples join keys kurt kurtosis
    last_valid_index le loc lt map mask max mean median melt memory_usage merge min mod mode mul
    multiply ndim ne nlargest notna notnull nsmallest nunique pct_change pipe pivot pivot_table plot
    pop pow prod product quantile query radd rank rdiv reindex reindex_like rename rename_axis
    reorder_levels replace resample reset_index rfloordiv rmod rmul rolling round rpow rsub rtruediv
    sample select select_dtypes sem set_axis set_flags set_index shape shift size skew sort_index
    sort_values sparse squeeze stack std style sub subtract sum swaplevel tail take to_clipboard
    to_csv to_dict to_excel to_feather to_hdf to_html to_iceberg to_json to_latex to_markdown
    to_numpy to_orc to_parquet to_period to_pickle to_records to_sql to_stata to_string to_timestamp
    to_xarray to_xml transform transpose truediv truncate tz_convert tz_localize unstack update
    value_counts values var where xs
""")

SERIES_NAMES = _words("""
    T abs add add_prefix add_suffix agg aggregate align all any apply argmax argmin argsort array
    asfreq asof astype at at_time attrs autocorr axes between between_time bfill case_when cat clip
    combine combine_first compare convert_dtypes copy corr count cov cummax cummin cumprod cumsum
    describe diff div divide divmod dot drop drop_duplicates droplevel dropna dt dtype dtypes
    duplicated empty eq equals ewm expanding explode factorize ffill fillna filter first_valid_index
    flags floordiv from_arrow ge get groupby gt hasnans head hist iat idxmax idxmin iloc index
    infer_objects info interpolate is_monotonic_decreasing is_monotonic_increasing is_unique isin
    isna isnull item items keys kurt kurtosis last_valid_index le list loc lt map mask max mean
    median memory_usage min mod mode mul multiply name nbytes ndim ne nlargest notna notnull
    nsmallest nunique pct_change pipe plot pop pow prod product quantile radd rank rdiv rdivmod
    reindex reindex_like rename rename_axis reorder_levels repeat replace resample reset_index
    rfloordiv rmod rmul rolling round rpow rsub rtruediv sample searchsorted sem set_axis set_flags
    shape shift size skew sort_index sort_values sparse squeeze std str struct sub subtract sum
    swaplevel tail take to_clipboard to_csv to_dict to_excel to_frame to_hdf to_json to_latex
    to_list to_markdown to_numpy to_period to_pickle to_sql to_string to_timestamp to_xarray tolist
    transform transpose truediv truncate tz_convert tz_localize unique unstack update value_counts
    values var where xs
""")

INDEX_NAMES = _words("""
    T all any append argmax argmin argsort array asof asof_locs astype copy delete diff difference
    drop drop_duplicates droplevel dropna dtype duplicated empty equals factorize fillna get_indexer
    get_indexer_for get_indexer_non_unique get_level_values get_loc get_slice_bound groupby
    has_duplicates hasnans identical infer_objects inferred_type insert intersection is_
    is_monotonic_decreasing is_monotonic_increasing is_unique isin isna isnull item join map max
    memory_usage min name names nbytes ndim nlevels notna notnull nunique putmask ravel reindex
    rename repeat replace round searchsorted set_names shape shift size slice_indexer slice_locs
    sort_values sortlevel str symmetric_difference take to_flat_index to_frame to_list to_numpy
    to_series tolist transpose union unique value_counts values view where
""")
