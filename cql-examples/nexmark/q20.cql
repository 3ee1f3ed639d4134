-- Each bid in category 10, with its auction.

SELECT b.*, a.item, a.description, a.opening, a.reserve, a.ts AS opened, a.expires, a.seller, a.category,
       a.extra AS auction_extra
FROM bid b JOIN auction a ON a.id = b.auction
WHERE a.category = 10;
