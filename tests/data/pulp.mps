*SENSE:Maximize
NAME          sample
ROWS
 N  OBJ
 L  cap
 G  low
 L  high
 G  floor
COLUMNS
    w         low       -1.000000000000e+00
    w         high       1.000000000000e+00
    w         floor      1.000000000000e+00
    w         OBJ       -1.000000000000e+00
    MARK      'MARKER'                 'INTORG'
    x         cap        2.000000000000e+00
    x         high       1.000000000000e+00
    x         floor      1.000000000000e+00
    x         OBJ        3.000000000000e+00
    MARK      'MARKER'                 'INTEND'
    y         cap        1.000000000000e+00
    y         low        1.000000000000e+00
    y         OBJ        1.000000000000e+00
    MARK      'MARKER'                 'INTORG'
    z         cap        4.000000000000e+00
    z         OBJ        5.000000000000e+00
    MARK      'MARKER'                 'INTEND'
RHS
    RHS       cap        1.250000000000e+01
    RHS       low        1.000000000000e+00
    RHS       high       4.000000000000e+00
    RHS       floor      1.000000000000e+00
BOUNDS
 LO BND       w         -2.000000000000e+00
 UP BND       w          3.500000000000e+00
 LO BND       x          0.000000000000e+00
 FR BND       y       
 BV BND       z       
ENDATA
