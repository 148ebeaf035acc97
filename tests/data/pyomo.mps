* Source:     Pyomo MPS Writer
* Format:     Free MPS
*
NAME sample
OBJSENSE
 MAX
ROWS
 N  o
 L  c_u_cap_
 G  c_l_low_
 G  r_l_band_
 L  r_u_band_
COLUMNS
     x o 3
     x c_u_cap_ 2
     x r_l_band_ 1
     x r_u_band_ 1
     y o 1
     y c_u_cap_ 1
     y c_l_low_ 1
     z o 5
     z c_u_cap_ 4
     w o -1
     w c_l_low_ -1
     w r_l_band_ 1
     w r_u_band_ 1
RHS
     RHS c_u_cap_ 12.5
     RHS c_l_low_ 1
     RHS r_l_band_ 1
     RHS r_u_band_ 4
BOUNDS
 LI BOUND x 0
 UI BOUND x 10E20
 FR BOUND y
 BV BOUND z
 LO BOUND w -2
 UP BOUND w 3.5
ENDATA
