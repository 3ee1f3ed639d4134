// Names of types, functions, units and connectors are plain identifiers, which the binder resolves.
grammar Cql;

options { caseInsensitive = true; }

singleStatement : statement EOF ;

statement
    : 'CREATE' kind=('STREAM' | 'RELATION' | 'TABLE') identifier
        '(' tableElement (',' tableElement)* ')' inputClause*                     #createInput
    | 'CREATE' 'VIEW' identifier inputClause* 'AS' query inputClause*             #createView
    | ('CREATE' 'QUERY' identifier 'AS')? query emit? ('INTO' endpoint)?          #createQuery
    | 'CREATE' kind=('FUNCTION' | 'AGGREGATE') identifier 'AS' 'JAVA' STRING      #createJavaFunction
    | 'CREATE' 'FUNCTION' identifier '(' (member (',' member)*)? ')'
        ('RETURNS' type)? 'AS' expression                                         #createFunction
    | 'SET' 'TIME' 'ZONE' STRING                                                  #setTimeZone
    ;

emit : 'EMIT' ('AT' 'END' | 'FINAL' | 'ON' 'TIME' | 'EARLY') ;

tableElement
    : 'PRIMARY' 'KEY' names                                                       #primaryKey
    | identifier type columnClause*                                               #columnDefinition
    ;

columnClause
    : 'NOT'? 'NULL'                                                               #nullability
    | 'PRIMARY' 'KEY'                                                             #keyClause
    | 'PATH' STRING                                                               #pathClause
    | 'FORMAT' (STRING (',' STRING)* | '(' STRING (',' STRING)* ')')              #formatClause
    | 'ZONE' STRING                                                               #zoneClause
    ;

inputClause
    : 'TIME' 'BY' expression                                                      #timeClause
    | 'LATENESS' amount ('PER' identifier)?                                       #latenessClause
    | 'IDLE' 'AFTER' amount                                                       #idleClause
    | 'MAX' 'AHEAD' amount                                                        #aheadClause
    | 'MAX' 'JUMP' amount                                                         #jumpClause
    | 'ON' 'LATE' ('DROP' | 'ADJUST' | 'FAIL')                                    #lateClause
    | 'REFRESH' 'EVERY' amount                                                    #refreshClause
    | 'FROM' endpoint                                                             #fromClause
    ;

endpoint : identifier STRING ('WITH' '(' option (',' option)* ')')? ;
option : optionName '=' (STRING | NUMBER | 'TRUE' | 'FALSE' | identifier) ;
optionName : word | 'FROM' ;

type
    : ('ARRAY' | 'MAP') '<' type (',' type)? '>'                                  #collectionType
    | 'ROW' ('<' member (',' member)* '>' | '(' member (',' member)* ')')         #rowType
    | type '[' ']'                                                                #arrayType
    | identifier ('PRECISION' | 'VARYING' | 'WITH' 'TIME' 'ZONE')?
        ('(' NUMBER (',' NUMBER)? ')')?                                           #namedType
    ;

member : identifier type ;
names : '(' identifier (',' identifier)* ')' ;

query
    : ('WITH' namedQuery (',' namedQuery)*)? queryTerm partitionBy? orderBy? limit?
        ('EVALUATE' 'EVERY' amount)?
    ;
namedQuery : identifier names? 'AS' '(' query ')' ;
limit : ('LIMIT' | 'ROWS') amount ('WITH' 'TIES')? ;

queryTerm
    : 'SELECT' streamOperator '(' quantifier? selectItems ')' selectBody          #selectToStream
    | 'SELECT' quantifier? selectItems selectBody                                 #select
    | streamOperator '(' query ')' difference?                                    #toStream
    | '(' query ')'                                                               #parenthesizedQuery
    | queryTerm operator='INTERSECT' quantifier? queryTerm                        #setOperation
    | queryTerm operator=('UNION' | 'EXCEPT' | 'MINUS') quantifier? queryTerm     #setOperation
    ;

streamOperator : 'ISTREAM' | 'DSTREAM' | 'RSTREAM' ;
difference : 'DIFFERENCE' 'USING' names ;
quantifier : 'DISTINCT' | 'ALL' ;
selectItems : selectItem (',' selectItem)* ;
selectItem : (identifier '.')? '*' | expression alias? ;
alias : 'AS' word | identifier ;

selectBody
    : ('FROM' relation (',' relation)*)?
      ('WHERE' where=expression)?
      ('GROUP' 'BY' groupBy+=expression (',' groupBy+=expression)*)?
      ('HAVING' having=expression)?
      ('WINDOW' namedWindow (',' namedWindow)*)?
      ('QUALIFY' qualify=expression)?
      difference?
    ;

namedWindow : identifier 'AS' over ;

relation : fromItem join* ;

join
    : 'CROSS' 'JOIN' fromItem
    | ('INNER' | side=('LEFT' | 'RIGHT' | 'FULL') 'OUTER'?)? 'JOIN' fromItem
        ('WITHIN' 'INCLUSIVE'? amount 'AFTER'?)? ('ON' expression | 'USING' names)
    ;

fromItem
    : source (matched=alias? recognition)?
        ('FOR' 'SYSTEM_TIME' 'AS' 'OF' valueExpression)? window? (named=alias names? window?)?
    ;

source
    : identifier                                                                  #namedSource
    | '(' query ')'                                                               #subquerySource
    | streamOperator '(' query ')'                                                #streamSource
    | 'SHIFT' '(' source ',' '-'? amount ')'                                      #shiftedSource
    | '(' relation ')'                                                            #joinSource
    | 'LATERAL'? ('TABLE' '(' call ')' | call) ('WITH' 'ORDINALITY')?             #functionSource
    ;

recognition : 'MATCH_RECOGNIZE' '(' recognitionClause+ ')' ;
recognitionClause
    : partitionBy
    | orderBy
    | 'MEASURES' measure (',' measure)*
    | 'ONE' 'ROW' 'PER' 'MATCH'
    | 'ALL' 'ROWS' 'PER' 'MATCH' (('SHOW' | 'OMIT') 'EMPTY' 'MATCHES' | 'WITH' 'UNMATCHED' 'ROWS')?
    | 'AFTER' 'MATCH' 'SKIP'
        ('PAST' 'LAST' 'ROW' | 'TO' 'NEXT' 'ROW' | 'TO' ('FIRST' | 'LAST')? identifier)
    | 'PATTERN' '(' pattern ')'
    | ('WITHIN' 'INCLUSIVE'? | 'DURATION') amount
    | 'SKIP' 'UNMATCHED' 'ROWS'
    | 'SUBSET' subset (',' subset)*
    | 'DEFINE' definition (',' definition)*
    ;
measure : expression alias ;
subset : identifier '=' names ;
definition : identifier 'AS' expression ;

pattern : patternSequence ('|' patternSequence)* ;
patternSequence : patternTerm* ;
patternTerm : patternPrimary (repetition '?'?)? ;
patternPrimary
    : 'PERMUTE' '(' pattern (',' pattern)* ')'
    | identifier
    | '(' pattern ')'
    | '{' '-' pattern '-' '}'
    | '^'
    | '$'
    ;
repetition : '*' | '+' | '?' | '{' exactly=NUMBER '}' | '{' least=NUMBER? ',' most=NUMBER? '}' ;

window : '[' windowClause+ ']' ;

windowClause
    : 'NOW'
    | partitionBy
    | ('RANGE' | 'ROWS') ('UNBOUNDED' | amount)
    | 'RANGE' value=valueExpression (unit | 'ON' on=valueExpression)?
    | ('SLIDE' | 'FIRST' 'RANGE' | 'INSTANTS' | 'TUMBLE' | 'HOP' | 'EVERY' | 'SESSION') amount
    | 'OFFSET' '-'? amount
    | 'ZONE' STRING
    | 'INCLUDE' 'EMPTY'
    | 'UNTIL' 'LATER'? 'STREAM' source alias? 'ON' expression
    | 'UNTIL' value=valueExpression
    ;

amount : (NUMBER | PARAMETER) unit? | 'INTERVAL' STRING unit? ;
unit : UNIT ;

partitionBy : 'PARTITION' 'BY' expression (',' expression)* ;
orderBy : 'ORDER' 'BY' sortItem (',' sortItem)* ;
sortItem : expression ('ASC' | 'DESC')? ('NULLS' nulls=('FIRST' | 'LAST'))? ;

// AND and OR are lists, so that a long chain of them makes no deep tree.
expression : conjunction ('OR' conjunction)* ;
conjunction : negation ('AND' negation)* ;
negation : 'NOT' negation | valueExpression test* ;

test
    : comparator ('ANY' | 'SOME' | 'ALL') '(' query ')'                           #quantified
    | comparator valueExpression                                                  #comparison
    | 'NOT'? 'BETWEEN' valueExpression 'AND' valueExpression                      #between
    | 'NOT'? 'IN' '(' (query | expression (',' expression)*) ')'                  #in
    | 'NOT'? kind=('LIKE' | 'ILIKE') valueExpression ('ESCAPE' valueExpression)?  #like
    | 'IS' 'NOT'? kind=('NULL' | 'TRUE' | 'FALSE')                                #is
    | 'IS' 'NOT'? 'DISTINCT' 'FROM' valueExpression                               #distinctFrom
    ;

comparator : '=' | '<>' | '!=' | '<' | '<=' | '>' | '>=' | '~' | '!~' | '==' ;

valueExpression
    : primary                                                                     #primaryValue
    | valueExpression '.' word                                                    #field
    | valueExpression '[' expression ']'                                          #subscript
    | valueExpression '::' type                                                   #castSuffix
    | operator=('-' | '+') valueExpression                                        #unary
    | valueExpression operator=('*' | '/' | '%') valueExpression                  #binary
    | valueExpression operator=('+' | '-') valueExpression                        #binary
    | valueExpression operator='||' valueExpression                               #binary
    ;

primary
    : ('NULL' | 'TRUE' | 'FALSE' | STRING | BINARY)                               #literal
    | NUMBER unit?                                                                #number
    | PARAMETER                                                                   #parameter
    | 'INTERVAL' STRING unit?                                                     #interval
    | kind=('DATE' | 'TIMESTAMP') STRING                                          #typedLiteral
    | 'CASE' operand=expression? ('WHEN' when+=expression 'THEN' then+=expression)+
        ('ELSE' otherwise=expression)? 'END'                                      #case
    | kind=('CAST' | 'TRY_CAST') '(' expression 'AS' type ')'                     #cast
    | 'EXISTS' '(' query ')'                                                      #exists
    | 'ARRAY' '[' (expression (',' expression)*)? ']'                             #array
    | 'EXTRACT' '(' word 'FROM' expression ')'                                    #extract
    | 'POSITION' '(' valueExpression 'IN' valueExpression ')'                     #position
    | 'SUBSTRING' '(' expression 'FROM' expression ('FOR' expression)? ')'        #substring
    | 'TRIM' '(' side=('LEADING' | 'TRAILING' | 'BOTH')? characters=expression?
        'FROM' text=expression ')'                                                #trim
    | semantics=('RUNNING' | 'FINAL') call                                        #matchCall
    | call ('WITHIN' 'GROUP' '(' orderBy ')')?
        ('FILTER' '(' 'WHERE' expression ')')? ('OVER' over)?                     #functionCall
    | identifier                                                                  #column
    | '(' query ')'                                                               #subquery
    | '(' expression (',' expression)* ')'                                        #parenthesized
    ;

call
    : (identifier | 'LEFT' | 'RIGHT')
        '(' ((counted=identifier '.')? '*' | quantifier? expression (',' expression)* orderBy?)? ')'
    ;

over : identifier | '(' partitionBy? orderBy? frame? ')' ;

frame
    : kind=('ROWS' | 'RANGE')
        (frameStart | 'BETWEEN' frameStart 'AND' 'CURRENT' 'ROW')
    ;

frameStart : ('UNBOUNDED' | amount) 'PRECEDING' ;

identifier : NAME | QUOTED_NAME | UNIT | keyword ;

// Keywords that are also names. Every keyword not listed here is reserved.
keyword
    : 'ADJUST' | 'AFTER' | 'AGGREGATE' | 'AHEAD' | 'ANY' | 'ARRAY' | 'ASC' | 'AT' | 'BOTH' | 'BY'
    | 'CAST' | 'CURRENT' | 'DATE' | 'DEFINE' | 'DESC' | 'DIFFERENCE' | 'DROP' | 'DURATION'
    | 'EARLY' | 'EMIT' | 'EMPTY' | 'END' | 'ESCAPE' | 'EVALUATE' | 'EVERY' | 'EXTRACT' | 'FAIL'
    | 'FILTER' | 'FINAL' | 'FIRST' | 'FORMAT' | 'FUNCTION' | 'HOP' | 'IDLE' | 'INCLUDE'
    | 'INCLUSIVE' | 'INSTANTS' | 'INTERVAL' | 'JAVA' | 'JUMP' | 'KEY' | 'LAST' | 'LATE'
    | 'LATENESS' | 'LATER' | 'LATERAL' | 'LEADING' | 'LIMIT' | 'MAP' | 'MATCH' | 'MATCHES' | 'MAX'
    | 'MEASURES' | 'MINUS' | 'NEXT' | 'NOW' | 'NULLS' | 'OF' | 'OFFSET' | 'OMIT' | 'ONE'
    | 'ORDINALITY' | 'OVER' | 'PARTITION' | 'PAST' | 'PATH' | 'PATTERN' | 'PER' | 'PERMUTE'
    | 'POSITION' | 'PRECEDING' | 'PRECISION' | 'PRIMARY' | 'QUERY' | 'RANGE' | 'REFRESH'
    | 'RELATION' | 'RETURNS' | 'ROW' | 'ROWS' | 'RUNNING' | 'SESSION' | 'SET' | 'SHIFT' | 'SHOW'
    | 'SKIP' | 'SLIDE' | 'SOME' | 'STREAM' | 'SUBSET' | 'SUBSTRING' | 'SYSTEM_TIME' | 'TABLE'
    | 'TIES' | 'TIME' | 'TIMESTAMP' | 'TO' | 'TRAILING' | 'TRIM' | 'TRY_CAST' | 'TUMBLE'
    | 'UNBOUNDED' | 'UNMATCHED' | 'UNTIL' | 'VARYING' | 'VIEW' | 'WINDOW' | 'WITHIN' | 'ZONE'
    ;

// After AS and after a dot, most reserved words are names too.
word : identifier | 'LEFT' | 'RIGHT' | 'FULL' | 'GROUP' | 'ORDER' | 'IN' | 'ON' | 'ALL' | 'CASE' ;

UNIT
    : (('NANO' | 'MICRO' | 'MILLI')? 'SECOND' | 'MINUTE' | 'HOUR' | 'DAY' | 'WEEK' | 'MONTH' | 'YEAR') 'S'?
    ;

STRING : '\'' (~'\'' | '\'\'')* '\'' ;
BINARY : 'X\'' ~'\''* '\'' ;
NUMBER : (DIGIT+ ('.' DIGIT*)? | '.' DIGIT+) ('E' [+-]? DIGIT+)? ;
NAME : LETTER (LETTER | DIGIT | [\p{M}])* ;
QUOTED_NAME : '"' (~["\r\n] | '""')+ '"' ;
PARAMETER : ':' NAME ;
SEMICOLON : ';' ;

LINE_COMMENT : '--' ~[\r\n]* -> skip ;
BLOCK_COMMENT : '/*' .*? '*/' -> skip ;
SPACE : [\p{White_Space}\uFEFF\u200B]+ -> skip ;

// Mistakes become tokens, so that they are reported with advice.
OPEN_COMMENT : '/*' (~'*' | '*'+ ~[*/])* '*'* EOF ;
STRAY : . ;

fragment DIGIT : [0-9] ;
fragment LETTER options { caseInsensitive = false; } : [\p{L}_] ;
