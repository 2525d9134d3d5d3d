"""Which records a text is about, judged by its words alone: text -> terms -> BM25 -> confidence."""
