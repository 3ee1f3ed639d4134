-- The online auction of the Nexmark benchmark. Each query in this directory reads these streams.

CREATE STREAM person (
  id BIGINT NOT NULL, name VARCHAR, email VARCHAR, credit_card VARCHAR, city VARCHAR, state VARCHAR,
  ts TIMESTAMP NOT NULL, extra VARCHAR
) TIME BY ts;

CREATE STREAM auction (
  id BIGINT NOT NULL, item VARCHAR, description VARCHAR, opening BIGINT NOT NULL, reserve BIGINT NOT NULL,
  ts TIMESTAMP NOT NULL, expires TIMESTAMP NOT NULL, seller BIGINT NOT NULL, category BIGINT NOT NULL, extra VARCHAR
) TIME BY ts;

CREATE STREAM bid (
  auction BIGINT NOT NULL, bidder BIGINT NOT NULL, price BIGINT NOT NULL, channel VARCHAR, url VARCHAR,
  ts TIMESTAMP NOT NULL, extra VARCHAR
) TIME BY ts;

-- The bids made while their auction was open, its last instant included. Only open auctions are kept.
CREATE VIEW valid_bid AS
  RSTREAM(SELECT a.id, a.item, a.description, a.opening, a.reserve, a.ts AS opened, a.expires, a.seller, a.category,
                 a.extra AS auction_extra, b.bidder, b.price, b.ts, b.extra
          FROM bid [NOW] b JOIN auction [UNTIL expires + INTERVAL '1' NANOSECOND] a ON a.id = b.auction);
