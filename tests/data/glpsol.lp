\* Problem: sample *\

Minimize
 o: - 3 x - y - 5 z + w

Subject To
 cap: + 2 x + y + 4 z <= 12.5
 low: + y - w >= 1
 band: + x + w - ~r_4 = 1

Bounds
 0 <= ~r_4 <= 3
 y free
 0 <= z <= 1
 -2 <= w <= 3.5

Generals
 x
 z

End
