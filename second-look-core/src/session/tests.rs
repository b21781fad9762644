//! Retries, the cache, the budget and the limit on concurrency.
