// expected-note @below {{existing symbol}}
// expected-error @+2 {{redefinition of symbol}}
func.func private @twice()
func.func private @twice()

// -----

func.func @public()
// expected-error-re @above {{symbol {{[a-z]+}} cannot have public}}

// -----

func.func private @valid()
