\* Source Pyomo model name=sample *\

max 
o:
+3 x
+1 y
+5 z
-1 w

s.t.

c_u_cap_:
+2 x
+1 y
+4 z
<= 12.5

c_l_low_:
+1 y
-1 w
>= 1

r_l_band_:
+1 x
+1 w
>= 1

r_u_band_:
+1 x
+1 w
<= 4

bounds
   0 <= x <= +inf
   -inf <= y <= +inf
   0 <= z <= 1
   -2 <= w <= 3.5
general
  x
binary
  z
end
