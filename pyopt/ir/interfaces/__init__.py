"""What generic code may ask of an op. An interface is a base class, which an op lists beside its others."""
