-- Side input: each bid with a label from a table.

CREATE TABLE side_input (id BIGINT PRIMARY KEY, label VARCHAR);

SELECT b.auction, b.bidder, b.price, b.ts, s.label FROM bid b JOIN side_input s ON s.id = b.auction % 10000;
