"""Numbered changes to a database's schema. A released one is never edited: add the next.

They are also PostgreSQL's, so each must keep to what `store/sql.py` allows.
"""

STATE = (
    """
    CREATE TABLE reads (
        variant    TEXT    NOT NULL,
        condition  TEXT    NOT NULL,
        retailer   TEXT    NOT NULL,
        amount     INTEGER NOT NULL,  -- in minor units
        currency   TEXT    NOT NULL,
        read_at    INTEGER NOT NULL,  -- seconds since 1970, like every time here
        is_timed   INTEGER NOT NULL,
        source     TEXT    NOT NULL,
        expires_at INTEGER NOT NULL,
        PRIMARY KEY (variant, condition, retailer, currency, amount, read_at)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX reads_by_expiry ON reads (expires_at);

    CREATE TABLE exchange_rates (
        provider     TEXT    NOT NULL,
        base         TEXT    NOT NULL,
        rates        TEXT    NOT NULL,  -- JSON: decimal strings by currency
        effective_at INTEGER NOT NULL,
        fetched_at   INTEGER NOT NULL,
        PRIMARY KEY (provider, base)
    ) STRICT;
    """,
    """
    CREATE TABLE cached_specs (
        id         TEXT    NOT NULL PRIMARY KEY,
        reply      TEXT    NOT NULL,  -- as the product-details API gave it
        fetched_at INTEGER NOT NULL
    ) STRICT;
    """,
    """
    CREATE TABLE escalations (
        number      INTEGER PRIMARY KEY AUTOINCREMENT,
        reason      TEXT    NOT NULL,
        subject     TEXT    NOT NULL,
        message     TEXT    NOT NULL,
        request     TEXT    NOT NULL,  -- the latest that raised it
        first_at    INTEGER NOT NULL,
        last_at     INTEGER NOT NULL,
        times       INTEGER NOT NULL,
        resolved_by TEXT,
        resolved_at INTEGER,
        note        TEXT
    ) STRICT;
    CREATE UNIQUE INDEX open_escalations ON escalations (reason, subject) WHERE resolved_at IS NULL;
    """,
    """
    CREATE TABLE tokens (
        number     INTEGER PRIMARY KEY AUTOINCREMENT,
        name       TEXT    NOT NULL,
        role       TEXT    NOT NULL,
        made_at    INTEGER NOT NULL,
        revoked_at INTEGER,
        hash       BLOB    NOT NULL UNIQUE
    ) STRICT;
    CREATE UNIQUE INDEX tokens_in_force ON tokens (name) WHERE revoked_at IS NULL;

    CREATE TABLE sign_ins (
        cookie     BLOB    NOT NULL PRIMARY KEY,  -- its hash
        token      INTEGER NOT NULL,
        expires_at INTEGER NOT NULL
    ) STRICT;

    CREATE TABLE papers (
        number     INTEGER PRIMARY KEY AUTOINCREMENT,
        key        TEXT    NOT NULL UNIQUE,
        visitor    BLOB    NOT NULL,  -- the hash of a cookie
        token      INTEGER NOT NULL,  -- 0 for none
        kind       TEXT    NOT NULL,
        name       TEXT    NOT NULL,
        url        TEXT,
        saved_at   INTEGER,
        expires_at INTEGER NOT NULL,
        size       INTEGER NOT NULL,
        content    BLOB    NOT NULL
    ) STRICT;
    CREATE INDEX papers_by_visitor ON papers (visitor, kind);
    CREATE INDEX papers_by_token ON papers (token, size);
    CREATE INDEX papers_by_expiry ON papers (expires_at);
    """,
)

CATALOG = (
    """
    CREATE TABLE catalog (identity TEXT NOT NULL) STRICT;  -- so that no index is taken for another catalog's
    INSERT INTO catalog VALUES (hex(randomblob(8)));

    CREATE TABLE feeds (
        number      INTEGER PRIMARY KEY AUTOINCREMENT,
        name        TEXT    NOT NULL UNIQUE,
        format      TEXT    NOT NULL,
        imported_at INTEGER NOT NULL,
        currency    TEXT,
        origin      TEXT
    ) STRICT;

    CREATE TABLE subscriptions (
        number    INTEGER PRIMARY KEY AUTOINCREMENT,
        url       TEXT    NOT NULL UNIQUE,
        feed      TEXT,
        options   TEXT    NOT NULL,  -- JSON
        is_update INTEGER NOT NULL
    ) STRICT;

    CREATE TABLE spec_columns (
        number    INTEGER PRIMARY KEY AUTOINCREMENT,
        feed      INTEGER NOT NULL,
        name      TEXT    NOT NULL,
        attribute TEXT    NOT NULL,
        kind      TEXT    NOT NULL,
        unit      TEXT,
        written   TEXT,
        assumed   INTEGER NOT NULL
    ) STRICT;

    CREATE TABLE products (
        number      INTEGER PRIMARY KEY,
        feed        INTEGER NOT NULL,
        id          TEXT    NOT NULL,
        alias       TEXT,
        name        TEXT    NOT NULL,
        parser      INTEGER NOT NULL,
        details     TEXT    NOT NULL,  -- JSON: brand, categories, tags, specs as [column, raw text, value]
        description TEXT    NOT NULL,
        UNIQUE (id, feed)
    ) STRICT;
    CREATE INDEX products_by_alias ON products (alias) WHERE alias IS NOT NULL;

    CREATE TABLE variants (
        product      INTEGER NOT NULL,
        place        INTEGER NOT NULL,
        feed         INTEGER NOT NULL,
        id           TEXT    NOT NULL,
        sku          TEXT    COLLATE NOCASE,
        gtin         TEXT,              -- padded to 14 digits
        mpn          TEXT    COLLATE NOCASE,
        alias        TEXT,
        status       TEXT    NOT NULL,
        price        INTEGER,           -- in minor units, like the other two
        currency     TEXT,              -- an ISO code, or a shared sign
        sale_price   INTEGER,
        former_price INTEGER,
        sale_from    INTEGER,
        sale_until   INTEGER,
        is_doubtful  INTEGER NOT NULL,
        stock_state  TEXT,
        quantity     INTEGER,
        stock_at     INTEGER,
        details      TEXT    NOT NULL,  -- JSON: name, GTIN as written, URL, image, options, specs, private
        PRIMARY KEY (product, place),
        UNIQUE (id, feed)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX variants_by_sku ON variants (folded(sku)) WHERE sku IS NOT NULL;
    CREATE INDEX variants_by_gtin ON variants (gtin) WHERE gtin IS NOT NULL;
    CREATE INDEX variants_by_mpn ON variants (folded(mpn)) WHERE mpn IS NOT NULL;
    CREATE INDEX variants_by_alias ON variants (alias) WHERE alias IS NOT NULL;
    CREATE INDEX sales_by_start ON variants (sale_from) WHERE sale_from IS NOT NULL;
    CREATE INDEX sales_by_end ON variants (sale_until) WHERE sale_until IS NOT NULL;

    -- The latest change of each product that there ever was.
    CREATE TABLE changes (seq INTEGER PRIMARY KEY AUTOINCREMENT, product INTEGER NOT NULL UNIQUE) STRICT;
    """,
    """
    CREATE INDEX stock_by_age ON variants (feed, stock_at)
    WHERE status = 'active' AND stock_state IS NOT NULL;

    CREATE TABLE relation_sets (
        number      INTEGER PRIMARY KEY AUTOINCREMENT,
        kind        TEXT    NOT NULL,
        name        TEXT    NOT NULL,
        imported_at INTEGER NOT NULL,
        feed        TEXT,
        UNIQUE (kind, name)
    ) STRICT;

    CREATE TABLE fits (
        one      TEXT    NOT NULL COLLATE NOCASE,
        other    TEXT    NOT NULL COLLATE NOCASE,
        relation TEXT    NOT NULL,
        source   INTEGER NOT NULL,
        PRIMARY KEY (folded(one), folded(other), relation, source)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX fits_by_other ON fits (folded(other));

    CREATE TABLE fit_words (
        word   TEXT    NOT NULL,
        name   TEXT    NOT NULL COLLATE NOCASE,
        source INTEGER NOT NULL,
        PRIMARY KEY (word, folded(name), source)
    ) STRICT, WITHOUT ROWID;

    CREATE TABLE baskets (
        source INTEGER NOT NULL,
        basket TEXT    NOT NULL,
        item   TEXT    NOT NULL COLLATE NOCASE,
        PRIMARY KEY (source, basket, folded(item))
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX baskets_by_item ON baskets (folded(item));
    """,
    """
    -- The latest commits, each with its last change. After a restore, a change's number is used again.
    CREATE TABLE commits (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        seq    INTEGER NOT NULL UNIQUE,
        mark   TEXT    NOT NULL  -- random
    ) STRICT;
    """,
)

PARTS = {"catalog": CATALOG, "state": STATE}
