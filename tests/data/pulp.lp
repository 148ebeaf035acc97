\* sample *\
Maximize
OBJ: - w + 3 x + y + 5 z
Subject To
cap: 2 x + y + 4 z <= 12.5
floor: w + x >= 1
high: w + x <= 4
low: - w + y >= 1
Bounds
 -2 <= w <= 3.5
 0 <= x
 y free
Generals
x
Binaries
z
End
