"""Names of people and places that are often typed in lower case. The lists are model-written."""

import regex

_SOUTH_ASIAN = """
    aarav aarti abhay abhi abhishek aditi aditya agarwal ajay ajit akash akhil akshay alok aman amar
    amit amita amol amrita anand ananya anil anish anita anjali ankit ankita anu anuj anup anusha
    archana arjun arnav arun aruna arvind asha ashish ashok ashwin atul avni ayush bala banerjee
    bharat bhavna bhatt bose chandra charu chetan chitra chopra das deepa deepak deepika desai dev
    devi dhruv dilip dinesh disha divya diya dutta ekta ganesh gaurav gauri gita gopal govind gupta
    hari harish harsha hema indu isha ishan iyer jai jain jatin jaya jay jiya joshi juhi jyoti kabir
    kajal kamal kamala kapil kapoor karan kartik kavita kavya ketan khan kiran kirti komal krishna
    kumar kunal lakshmi lal lalit lata leela madhu mahesh mala manish manju manoj maya meena meera
    megha mehta menon mishra mohan mohit mukesh naina nair nandini naresh naveen neeraj neha nidhi
    nikhil nisha nitin om padma pankaj pari parth patel pawan payal pooja prakash pranav prasad
    praveen preeti prem priya priyanka radha rahul raj raja rajesh rajiv raju rakesh ram rama raman
    ramesh rani rao ravi reddy reena rekha renu rhea rishi rita ritu riya rohan rohit roshan rupa
    sachin sagar sahil sai sandeep sanjay santosh sarita seema shah shalini shankar sharma shetty
    shilpa shiv shiva shreya shruti shweta shyam simran singh sita smita sneha sonal sonia sonu
    sumit sunil sunita suraj suresh swati tanvi tara tarun tina uday uma usha varun veer verma vidya
    vijay vikas vikram vinay vinod vishal vivek yadav yash
    agra bangalore bengaluru bihar chennai delhi goa hyderabad jaipur karachi kerala kolkata lahore
    lucknow mumbai noida patna pune surat
"""
_ARABIC = """
    abbas abdel abdul abdullah abed abeer abu adel adil adnan afaf ahmad ahmed aisha akram alaa ali
    alia amal amani amer amin amina amir amira ammar amr anas anwar arif arwa asad ashraf asif asma
    aya ayman aziz badr bakr basel bashir basma bassam bilal bushra dalia dana dina eman fadi fahad
    fahd faisal farah fares farhan farid faris farouk fatima fatma firas fouad ghada ghassan habib
    hadi hafsa hakim hala hamad hamid hamza hana hanan hani haroon hasan hatem haya hazem heba hiba
    hisham huda hussain hussein ibrahim idris iman imran iqbal irfan ismail issa jaber jafar jalal
    jamal jamil jamila jana kamil kareem khadija khaled khalid khalil laila lama latif layan layla
    leen leila lina lubna maha maher mahmoud majed majid malak malik manal mansour mariam marwa
    marwan maryam mazen mohamed mohammad mohammed mona muhammad muna munir murad musa mustafa nabil
    nada nader nadia nadim naji najib nasir nasser nawal nazar nizar noha noor noora omar osama
    qasim rabia raed rahim rami rana rania rasha rashid reem reham rida rima saad sabah saber saeed
    safa sahar said saif salah saleh salem salim salma salman sama samar sami samia samir samira
    sana sara saud shadi sharif suha taha talal tamer tarek tariq umar usman wael wafa waleed yahya
    yara yasin yasmin yasser younes youssef yusuf zahra zaid zain zainab zaki zara zayd ziad zoya
    amman baghdad beirut cairo doha dubai jeddah mecca muscat rabat riyadh sharjah tunis
"""


def _plain(name: str) -> str:
    """Merge the usual Latin spellings of a name, such as Noor, Nour and Nur, into one."""
    return regex.sub(r"oo|ou", "u", name).replace("ee", "i")


_NAMES = frozenset(map(_plain, (_SOUTH_ASIAN + _ARABIC).split()))


def is_name(word: str) -> bool:
    """Return whether a lower-case word is a known name."""
    return _plain(word) in _NAMES
