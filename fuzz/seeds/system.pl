myentities([a]).
myreactions([react([a],[],['B'])]).
myenvironment("[k = (?{a},{},{b}?.k + <2,{a}.nil>.k)]").
mycontext("[k,k]").
