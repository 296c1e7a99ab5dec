func.func private @twice()
// expected-error @below {{something else}}
func.func private @twice()
