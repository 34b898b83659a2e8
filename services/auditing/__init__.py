"""Questions about the record: the audit, replay, traces, what-ifs and reports."""
