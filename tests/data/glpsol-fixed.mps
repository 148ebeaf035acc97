* Problem:    sample
* Class:      MIP
* Rows:       4
* Columns:    4 (2 integer, 1 binary)
* Non-zeros:  11
* Format:     Fixed MPS
*
NAME          sample
ROWS
 N  o
 L  cap
 G  low
 E  band
COLUMNS
    M0000001  'MARKER'                 'INTORG'
    x         o                   -3   cap                  2
    x         band                 1
    M0000002  'MARKER'                 'INTEND'
    y         o                   -1   cap                  1
    y         low                  1
    M0000003  'MARKER'                 'INTORG'
    z         o                   -5   cap                  4
    M0000004  'MARKER'                 'INTEND'
    w         o                    1   low                 -1
    w         band                 1
RHS
    RHS1      cap               12.5   low                  1
    RHS1      band                 1
RANGES
    RNG1      band                 3
BOUNDS
 PL BND1      x       
 FR BND1      y       
 UP BND1      z                    1
 LO BND1      w                   -2
 UP BND1      w                  3.5
ENDATA
