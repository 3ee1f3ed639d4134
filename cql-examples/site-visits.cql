-- Visits to a web site. A visit ends when its visitor has been away for half an hour.

CREATE STREAM page_views (ts TIMESTAMP, visitor VARCHAR, page VARCHAR) TIME BY ts
  FROM FILE 'data/page-views.csv';

CREATE QUERY visits AS
  SELECT visitor, window_start AS began, COUNT(*) AS pages, FIRST(page) AS landing, LAST(page) AS leaving
  FROM page_views [PARTITION BY visitor SESSION 30 MINUTES];
