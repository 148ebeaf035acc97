/* p-median.lpl in GNU MathProg. The data file gives n. */
param n;
set I := 1..n;
param distance{i in I, j in I} := 1 + (37*i + 101*j + i*j) mod 97;
var open{I} binary;
var serve{I, I} >= 0;
s.t. Served{i in I}: sum{j in I} serve[i,j] = 1;
s.t. Link{i in I, j in I}: serve[i,j] <= open[j];
s.t. Count: sum{j in I} open[j] = 10;
minimize Distance: sum{i in I, j in I} distance[i,j] * serve[i,j];
end;
