kernel void probe_broken(global int* out) {
  out[0] = undeclared_name;
}
